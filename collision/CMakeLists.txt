turnbuckle_module(collision
  box_tree.cpp check_shape.cpp hull.cpp mass_properties.cpp placed_shape.cpp quickhull.cpp
  world.cpp points/obstacles.cpp points/voxel_grid.cpp
  soft/checks.cpp soft/haptic_channel.cpp soft/moving_tool.cpp soft/seams.cpp soft/substance.cpp
  narrow/convex.cpp narrow/cylinder_axis.cpp narrow/feature.cpp narrow/height_field.cpp
  narrow/manifold.cpp narrow/meeting.cpp narrow/mesh.cpp narrow/patch.cpp narrow/polytope_axis.cpp
  narrow/ray.cpp narrow/solid.cpp narrow/terrain.cpp)
include(broad.cmake)
