find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)

# SuiteSparse is LGPL and GPL, so it is linked here and never into the library.
find_path(SUITESPARSE_DIR klu.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(KLU_LIBRARY klu REQUIRED)
find_library(CHOLMOD_LIBRARY cholmod REQUIRED)

add_library(turnbuckle_bench_systems STATIC
  batches.cpp gas.cpp harness.cpp organ.cpp soft_bodies.cpp systems.cpp)
turnbuckle_own(turnbuckle_bench_systems)
target_link_libraries(turnbuckle_bench_systems PUBLIC
  turnbuckle_pbd turnbuckle_springs turnbuckle_solvers fmt::fmt)
target_compile_definitions(turnbuckle_bench_systems PUBLIC
  TURNBUCKLE_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

add_executable(turnbuckle_ratios
  batch_cases.cpp large_cases.cpp machine_cases.cpp mechanism_cases.cpp ratios.cpp solver_cases.cpp
  sphere_cases.cpp spring_cases.cpp peers/eigen.cpp peers/lapack.cpp peers/plain_springs.cpp
  peers/suitesparse.cpp peers/supernodal.cpp)
turnbuckle_own(turnbuckle_ratios)
target_include_directories(turnbuckle_ratios SYSTEM PRIVATE ${SUITESPARSE_DIR})
target_link_libraries(turnbuckle_ratios PRIVATE
  turnbuckle_bench_systems turnbuckle_scene turnbuckle_lapack Eigen3::Eigen
  nlohmann_json::nlohmann_json ${KLU_LIBRARY} ${CHOLMOD_LIBRARY})
target_sources(turnbuckle_ratios PRIVATE limit_cases.cpp public_cases.cpp reduced_cases.cpp solids.cpp)
target_link_libraries(turnbuckle_ratios PRIVATE turnbuckle_fem OpenMP::OpenMP_CXX)
set_property(SOURCE limit_cases.cpp PROPERTY COMPILE_OPTIONS -march=native -ffp-contract=fast)
# Eigen is a header, so as a peer it is compiled for this very processor.
set_property(SOURCE peers/eigen.cpp PROPERTY COMPILE_OPTIONS
  -march=native $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

find_path(BOX2D_DIR box2d/box2d.h)
find_library(BOX2D_LIBRARY box2d)
if(BOX2D_DIR AND BOX2D_LIBRARY)
  target_sources(turnbuckle_ratios PRIVATE peers/box2d.cpp)
  target_include_directories(turnbuckle_ratios SYSTEM PRIVATE ${BOX2D_DIR})
  target_link_libraries(turnbuckle_ratios PRIVATE ${BOX2D_LIBRARY})
  set_property(SOURCE sphere_cases.cpp PROPERTY COMPILE_DEFINITIONS TURNBUCKLE_HAS_BOX2D)
else()
  message(STATUS "Box2D was not found, so the benchmarks lack spheres-2d")
endif()

add_executable(turnbuckle_spheres spheres.cpp)
turnbuckle_own(turnbuckle_spheres)
target_link_libraries(turnbuckle_spheres PRIVATE turnbuckle_bench_systems)

add_executable(turnbuckle_pbd_sizes pbd_sizes.cpp)
turnbuckle_own(turnbuckle_pbd_sizes)
target_link_libraries(turnbuckle_pbd_sizes PRIVATE turnbuckle_bench_systems)

add_executable(turnbuckle_reduced_sizes reduced_bodies.cpp reduced_sizes.cpp)
turnbuckle_own(turnbuckle_reduced_sizes)
target_link_libraries(turnbuckle_reduced_sizes PRIVATE turnbuckle_bench_systems turnbuckle_fem)

add_executable(turnbuckle_sweep sweep.cpp)
turnbuckle_own(turnbuckle_sweep)
target_link_libraries(turnbuckle_sweep PRIVATE turnbuckle_bench_systems benchmark::benchmark)

add_executable(turnbuckle_gpu_bench gpu.cpp gpu_reduced.cpp gpu_soft.cpp reduced_bodies.cpp)
turnbuckle_own(turnbuckle_gpu_bench)
target_link_libraries(turnbuckle_gpu_bench PRIVATE turnbuckle_bench_systems turnbuckle_fem)
add_dependencies(tests turnbuckle_gpu_bench)

add_library(turnbuckle_python_peer MODULE python_peer.cpp)
turnbuckle_own(turnbuckle_python_peer)
target_link_libraries(turnbuckle_python_peer PRIVATE turnbuckle_solvers)
target_link_options(turnbuckle_python_peer PRIVATE LINKER:--exclude-libs,ALL)
