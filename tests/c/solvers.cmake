# Holds a target's C and Fortran to the oldest standards that we promise.
function(turnbuckle_strict target)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wall -Wextra -pedantic>
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2008 -Wall -Wextra -pedantic>)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ON)
endfunction()

add_executable(c_solvers_tests c/assembly_test.cpp c/batch_test.cpp c/core_test.cpp
  c/memory_test.cpp c/misuse_test.cpp c/solver_test.cpp c/headers.c)
turnbuckle_own(c_solvers_tests)
turnbuckle_strict(c_solvers_tests)
set_property(SOURCE c/headers.c PROPERTY COMPILE_OPTIONS -Wpadded -Wstrict-prototypes)
target_link_libraries(c_solvers_tests PRIVATE test_starve test_allocations turnbuckle_c_solvers)
add_dependencies(tests c_solvers_tests)
gtest_discover_tests(c_solvers_tests TEST_PREFIX c_solvers. DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

turnbuckle_doc_test(c_solver c.md c 0 turnbuckle::c_solvers)
turnbuckle_doc_test(c_assembly c.md c 1 turnbuckle::c_solvers)
turnbuckle_doc_test(c_batch c.md c 2 turnbuckle::c_solvers)
