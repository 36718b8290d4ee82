find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)
include(support/doc_tests.cmake)

add_custom_target(tests)
add_dependencies(tests turnbuckle)

add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE GTest::gmock GTest::gtest_main rapidcheck fmt::fmt)
target_compile_definitions(test_settings INTERFACE TURNBUCKLE_ROOT="${PROJECT_SOURCE_DIR}")
# Test code compiles in half the time this way; the library is what must be fast.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_options(test_settings INTERFACE -O0)
else()
  target_compile_options(test_settings INTERFACE -O1)
endif()

add_library(test_allocations OBJECT support/allocations.cpp)
turnbuckle_own(test_allocations)

# turnbuckle_tests(MODULE SOURCE...). Tests with "cuda" in their names are left to stand_in/.
function(turnbuckle_tests module)
  list(TRANSFORM ARGN PREPEND ${module}/)
  add_library(${module}_cases OBJECT ${ARGN})
  turnbuckle_own(${module}_cases)
  target_link_libraries(${module}_cases PUBLIC test_settings turnbuckle_${module})
  add_executable(${module}_tests)
  target_link_libraries(${module}_tests PRIVATE ${module}_cases test_allocations)
  add_dependencies(tests ${module}_tests)
  gtest_discover_tests(${module}_tests TEST_PREFIX ${module}. DISCOVERY_MODE PRE_TEST
    NO_PRETTY_VALUES TEST_FILTER -*cuda* PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

turnbuckle_tests(core colouring_test.cpp device_test.cpp launch_test.cpp text_test.cpp)
turnbuckle_tests(formats assembly_test.cpp conversion_test.cpp matrix_market_test.cpp
  mesh_files_test.cpp mesh_geometry_test.cpp triangle_mesh_test.cpp)
turnbuckle_tests(solvers
  batch_test.cpp eigen_test.cpp faults_test.cpp gpu_test.cpp interface_test.cpp iterative_test.cpp mixed_test.cpp
  public_matrices_test.cpp random_systems.cpp random_test.cpp structure_test.cpp suite_test.cpp
  dissection_test.cpp supernodal_faults_test.cpp supernodal_test.cpp)
target_link_libraries(solvers_cases PUBLIC turnbuckle_lapack PRIVATE Eigen3::Eigen)
include(collision/shapes.cmake)
include(collision/balls.cmake)
turnbuckle_tests(multibody
  answers_test.cpp closed_form_test.cpp contact_test.cpp encounters_test.cpp
  forces_test.cpp integrator_test.cpp
  joints_test.cpp links_test.cpp scales_test.cpp stiffness_test.cpp switching_test.cpp)
target_link_libraries(multibody_cases PRIVATE Eigen3::Eigen)
turnbuckle_tests(pbd
  closed_form_test.cpp contact_test.cpp cutting_test.cpp devices_test.cpp input_test.cpp
  public_meshes_test.cpp)
turnbuckle_tests(springs closed_form_test.cpp devices_test.cpp haptics_test.cpp tools_test.cpp)
target_link_libraries(springs_cases PUBLIC turnbuckle_pbd)
include(fem/tests.cmake)
turnbuckle_tests(scene
  balls_test.cpp benchmark_scenes_test.cpp conservation_test.cpp contact_scenes_test.cpp
  deformables_test.cpp inputs_test.cpp probes_test.cpp read_scene_test.cpp read_shapes_test.cpp
  run_test.cpp urdf_shapes_test.cpp urdf_test.cpp)
include(scene/links.cmake)
include(scene/simulation.cmake)
include(c/solvers.cmake)
include(faults/tests.cmake)
add_subdirectory(fortran)
add_subdirectory(c_scene)
add_subdirectory(stand_in)
add_subdirectory(fuzz)
include(package/tests.cmake)
if(TURNBUCKLE_PYTHON)
  add_subdirectory(python)
endif()

foreach(suite device solve run mechanisms contact excavator deformables recording view_page meshes
    fem full_disk links reduce saved_files limits)
  add_test(NAME apps.${suite} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/apps
    COMMAND Python3::Interpreter -B -m unittest -v test_${suite})
  set_tests_properties(apps.${suite} PROPERTIES ENVIRONMENT
    "TURNBUCKLE=$<TARGET_FILE:turnbuckle>;STAND_IN=$<TARGET_FILE:stand_in>")
endforeach()

add_executable(local_host apps/local_host.cpp)
turnbuckle_own(local_host)
target_link_libraries(local_host PRIVATE turnbuckle_app)
add_dependencies(tests local_host)
set_property(TEST apps.saved_files APPEND PROPERTY ENVIRONMENT LOCAL_HOST=$<TARGET_FILE:local_host>)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set_property(TEST apps.limits APPEND PROPERTY ENVIRONMENT SANITIZED=1)
endif()

get_property(wide_objects GLOBAL PROPERTY TURNBUCKLE_WIDE_OBJECTS)
if(wide_objects)
  add_test(NAME build.wide_code_is_not_shared
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/check_symbols.py "${wide_objects}"
    COMMAND_EXPAND_LISTS)
  set_tests_properties(build.wide_code_is_not_shared PROPERTIES LABELS build)
endif()

if(TURNBUCKLE_HAS_CUDA)
  # What only nvcc can compile. It is built with the other tests, and `./dev gpu` runs it.
  add_executable(cuda_tests core/cuda/launch_test.cu solvers/cuda/stream_test.cu)
  turnbuckle_own(cuda_tests)
  target_link_libraries(cuda_tests PRIVATE turnbuckle_solvers GTest::gtest)
  add_dependencies(cuda_tests turnbuckle_cuda)
  add_dependencies(tests cuda_tests)
endif()
