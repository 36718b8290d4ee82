# solver_example(NAME SOURCE EXPECTED_OUTPUT LIBRARY). Each prints only after it has checked every
# answer against a closed form.
function(solver_example name source expected library)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE ${library})
  turnbuckle_strict(example_${name})
  add_dependencies(tests example_${name})
  add_test(NAME example.${name} COMMAND example_${name})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION ${expected})
endfunction()

solver_example(fortran fortran/triplets.f90 "moves 25\\.000 and 1262\\.500" turnbuckle::fortran)
solver_example(with_turnbuckle klu/with_turnbuckle.c "u is 0\\.666667" turnbuckle::c_solvers)

find_path(SUITESPARSE_DIR klu.h PATH_SUFFIXES suitesparse)
find_library(KLU_LIBRARY klu)
if(SUITESPARSE_DIR AND KLU_LIBRARY)
  solver_example(with_klu klu/with_klu.c "u is 0\\.666667" ${KLU_LIBRARY})
  target_include_directories(example_with_klu SYSTEM PRIVATE ${SUITESPARSE_DIR})
endif()
