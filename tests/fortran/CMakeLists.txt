turnbuckle_strict(turnbuckle_fortran)

add_executable(fortran_tests checks.f90 batch_tests.f90 solver_tests.f90 main.f90 allocations.cpp)
turnbuckle_own(fortran_tests)
turnbuckle_strict(fortran_tests)
target_link_libraries(fortran_tests PRIVATE turnbuckle::fortran test_allocations)
add_dependencies(tests fortran_tests)
add_test(NAME fortran.module COMMAND fortran_tests)
set_tests_properties(fortran.module PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

add_test(NAME fortran.matches_the_c_headers WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND Python3::Interpreter -B -m unittest -v test_drift)

turnbuckle_doc_test(fortran_solver fortran.md fortran 0 turnbuckle::fortran)
turnbuckle_doc_test(fortran_batch fortran.md fortran 1 turnbuckle::fortran)
