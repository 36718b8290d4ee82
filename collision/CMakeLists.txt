turnbuckle_module(collision
  box_tree.cpp check_shape.cpp hull.cpp mass_properties.cpp placed_shape.cpp quickhull.cpp
  world.cpp points/obstacles.cpp points/voxel_grid.cpp
  soft/checks.cpp soft/haptic_channel.cpp soft/moving_tool.cpp soft/seams.cpp soft/substance.cpp
  narrow/convex.cpp narrow/cylinder_axis.cpp narrow/feature.cpp narrow/height_field.cpp
  narrow/manifold.cpp narrow/meeting.cpp narrow/mesh.cpp narrow/patch.cpp narrow/polytope_axis.cpp
  narrow/ray.cpp narrow/solid.cpp narrow/terrain.cpp
  balls/balls.cpp balls/checks.cpp balls/fill.cpp balls/neighbours.cpp balls/store.cpp
  broad/brute_force.cpp broad/choice.cpp broad/grid.cpp broad/grid_finder.cpp broad/grid_layout.cpp
  broad/pair_list.cpp broad/sweep_and_prune.cpp
  device/open.cpp)
turnbuckle_kernels(collision device/wide_kernels.cpp)
# Without fused multiply-adds, the balls have the same bits on every instruction set and on a GPU.
set_property(SOURCE balls/fill.cpp device/open.cpp device/wide_kernels.cpp
  PROPERTY COMPILE_OPTIONS -ffp-contract=off)

if(TURNBUCKLE_HAS_CUDA)
  target_sources(turnbuckle_cuda PRIVATE cuda/collision_device.cu)
  set_property(SOURCE cuda/collision_device.cu TARGET_DIRECTORY turnbuckle_cuda
    PROPERTY COMPILE_OPTIONS -fmad=false)
endif()
