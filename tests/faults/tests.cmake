add_executable(turnbuckle_soak faults/soak.cpp)
turnbuckle_own(turnbuckle_soak)
target_link_libraries(turnbuckle_soak PRIVATE turnbuckle_scene test_allocations fmt::fmt)
target_compile_definitions(turnbuckle_soak PRIVATE TURNBUCKLE_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(tests turnbuckle_soak)
add_test(NAME faults.soak COMMAND turnbuckle_soak 25000)

add_library(test_starve OBJECT support/starve.cpp)
turnbuckle_own(test_starve)
target_link_libraries(test_starve PUBLIC test_settings turnbuckle_core)
target_link_options(test_starve INTERFACE LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)

add_executable(faults_tests
  faults/bodies_test.cpp faults/files_test.cpp faults/scenes_test.cpp faults/solvers_test.cpp)
turnbuckle_own(faults_tests)
target_link_libraries(faults_tests PRIVATE
  test_starve test_allocations turnbuckle_scene turnbuckle_lapack)
target_link_options(faults_tests PRIVATE LINKER:--wrap=rename,--wrap=fsync)
add_dependencies(tests faults_tests)
gtest_discover_tests(faults_tests TEST_PREFIX faults. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
