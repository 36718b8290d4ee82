add_executable(c_scene_tests scene_test.cpp)
turnbuckle_own(c_scene_tests)
target_link_libraries(c_scene_tests PRIVATE test_settings test_allocations turnbuckle_c)
add_dependencies(tests c_scene_tests)
gtest_discover_tests(c_scene_tests TEST_PREFIX c. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_executable(example_excavator ${PROJECT_SOURCE_DIR}/examples/c/excavator.c)
set_target_properties(example_excavator PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ON)
target_compile_options(example_excavator PRIVATE -Wall -Wextra -Wpedantic)
target_link_libraries(example_excavator PRIVATE turnbuckle::c)
add_dependencies(tests example_excavator)
add_test(NAME example.excavator WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND Python3::Interpreter -B -m unittest -v test_excavator)
set_tests_properties(example.excavator PROPERTIES
  ENVIRONMENT EXCAVATOR=$<TARGET_FILE:example_excavator>)

# The cart's position is (1 - cos 2t) / 2.
turnbuckle_doc_test(c_scenes c-scenes.md c 0 turnbuckle::c)
set_tests_properties(docs.c_scenes PROPERTIES PASS_REGULAR_EXPRESSION "x = 0\\.71 m")
turnbuckle_doc_test(c_snapshots c-scenes.md c 1 turnbuckle::c Threads::Threads)
set_tests_properties(docs.c_snapshots PROPERTIES PASS_REGULAR_EXPRESSION "cut: yes")
