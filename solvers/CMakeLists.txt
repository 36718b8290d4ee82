turnbuckle_module(solvers
  accuracy.cpp arguments.cpp checked_factor.cpp choice.cpp method.cpp mixed.cpp problem.cpp
  ranking.cpp residual.cpp results.cpp solver.cpp stored_factor.cpp
  banded/banded.cpp
  batch/batch_solver.cpp batch/gpu_engine.cpp batch/lane_engine.cpp batch/lane_plan.cpp
  batch/loop_engine.cpp
  blocks/block_graph.cpp blocks/block_solver.cpp
  crout/plan.cpp
  dense/dense.cpp dense/lapack.cpp
  device/gather.cpp device/link.cpp device/open.cpp
  gpu/gpu_backend.cpp gpu/gpu_banded.cpp gpu/gpu_dense.cpp gpu/gpu_factor.cpp gpu/gpu_sparse.cpp
  iterative/incomplete_plan.cpp iterative/iterative.cpp iterative/krylov.cpp
  ordering/amd.cpp ordering/blocks.cpp ordering/dissection.cpp ordering/elimination_tree.cpp
  ordering/fill.cpp ordering/graph.cpp ordering/low_degree.cpp ordering/matching.cpp
  ordering/multilevel.cpp ordering/rcm.cpp ordering/refine_cut.cpp ordering/separator.cpp
  sparse/pivoting.cpp sparse/plan.cpp sparse/sparse.cpp sparse/strategy.cpp sparse/tiling.cpp
  supernodal/checks.cpp supernodal/plan.cpp supernodal/runner.cpp supernodal/schedule.cpp
  supernodal/supernodal.cpp supernodal/supernodes.cpp)
turnbuckle_kernels(solvers kernels.cpp blocks/kernels.cpp supernodal/kernels.cpp)
turnbuckle_eigen(solvers)
include(dense/lapack.cmake)
# Its error-free sums must be compiled as they are written.
set_property(SOURCE accuracy.cpp PROPERTY COMPILE_OPTIONS -ffp-contract=off)

if(TURNBUCKLE_HAS_CUDA)
  target_sources(turnbuckle_cuda PRIVATE cuda/csr.cu cuda/dense.cu cuda/device.cu)
  target_link_libraries(turnbuckle_cuda PRIVATE CUDA::cublas CUDA::cusolver CUDA::cusparse)
endif()
