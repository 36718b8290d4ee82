add_library(snapshot_cases OBJECT scene/snapshot_test.cpp)
turnbuckle_own(snapshot_cases)
target_link_libraries(snapshot_cases PUBLIC test_settings turnbuckle_scene)

add_executable(simulation_tests scene/simulation_test.cpp)
turnbuckle_own(simulation_tests)
target_link_libraries(simulation_tests PRIVATE snapshot_cases test_allocations)
add_dependencies(tests simulation_tests)
gtest_discover_tests(simulation_tests TEST_PREFIX scene. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# The closed form in Jacobi functions.
turnbuckle_doc_test(simulation simulation.md cpp 0 turnbuckle::scene)
set_tests_properties(docs.simulation PROPERTIES PASS_REGULAR_EXPRESSION "0\\.986, -0\\.165")

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# With its own copy of the channel, which is all that needs ThreadSanitizer's instrumentation.
add_executable(snapshot_tsan_tests
  support/allocations.cpp ${PROJECT_SOURCE_DIR}/scene/snapshot/channel.cpp)
turnbuckle_own(snapshot_tsan_tests)
target_link_libraries(snapshot_tsan_tests PRIVATE snapshot_cases)
target_compile_options(snapshot_tsan_tests PRIVATE -fsanitize=thread -g1)
target_link_options(snapshot_tsan_tests PRIVATE -fsanitize=thread)
add_dependencies(tests snapshot_tsan_tests)
add_test(NAME scene.snapshots_under_tsan COMMAND ${PROJECT_SOURCE_DIR}/tools/with_fixed_addresses.sh
  $<TARGET_FILE:snapshot_tsan_tests> --gtest_filter=*.TwoThreads*)
set_tests_properties(scene.snapshots_under_tsan PROPERTIES ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
