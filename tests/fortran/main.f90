program main
  use checks, only: failures, message
  use batch_tests, only: test_batches
  use solver_tests, only: test_solvers
  implicit none
  message = ''
  call test_solvers()
  call test_batches()
  if (failures > 0) error stop
end program
