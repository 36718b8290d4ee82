turnbuckle_doc_test(eigen cpp.md cpp 1 turnbuckle::solvers Eigen3::Eigen)

add_dependencies(tests turnbuckle_installed)

# For the linter: test_installed.py builds it as a host would.
add_executable(beside_lapack EXCLUDE_FROM_ALL package/beside_lapack.cpp)
target_link_libraries(beside_lapack PRIVATE turnbuckle::solvers turnbuckle_lapack OpenMP::OpenMP_CXX)

foreach(suite installed fetched)
  add_test(NAME package.${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND Python3::Interpreter -B -m unittest -v tests.package.test_${suite})
  set_tests_properties(package.${suite} PROPERTIES LABELS build
    ENVIRONMENT "TURNBUCKLE_BUILD=${PROJECT_BINARY_DIR};OMP_WAIT_POLICY=passive")
endforeach()
