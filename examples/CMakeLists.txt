foreach(example haptic_loop parameter_study pendulum repeated_solve)
  add_executable(example_${example} ${example}.cpp)
  turnbuckle_own(example_${example})
  add_dependencies(tests example_${example})
  add_test(NAME example.${example} COMMAND example_${example})
endforeach()
target_link_libraries(example_repeated_solve PRIVATE turnbuckle::solvers)
target_link_libraries(example_parameter_study PRIVATE turnbuckle::solvers)
target_link_libraries(example_pendulum PRIVATE turnbuckle::multibody)
target_link_libraries(example_haptic_loop PRIVATE turnbuckle::springs Threads::Threads)

# A chain of n springs of stiffness k under a unit load stretches by n / k, and under unit
# masses by g n (n + 1) / 2k. The pendulum's position is that of the closed form in Jacobi functions.
set_tests_properties(example.repeated_solve PROPERTIES PASS_REGULAR_EXPRESSION "moves 25\\.000")
set_tests_properties(example.parameter_study PROPERTIES PASS_REGULAR_EXPRESSION "0\\.012508")
set_tests_properties(example.pendulum PROPERTIES PASS_REGULAR_EXPRESSION "0\\.986, -0\\.165")

include(c_and_fortran.cmake)
