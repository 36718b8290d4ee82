! A chain of springs that hangs from a ceiling and stiffens, assembled as 1-based triplets.
program triplets
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit
  use turnbuckle
  implicit none
  integer, parameter :: n = 100, count = 4 * n - 3
  integer :: rows(count), columns(count), i, step, stat
  real(dp) :: unit_values(count), loads(n, 2), moves(n, 2), stiffness
  character(200) :: message
  type(tb_solver) :: solver

  ! The first spring holds node 1, and each other adds its 2 x 2 matrix. Repeated entries add up.
  rows = [1, (i - 1, i - 1, i, i, i = 2, n)]
  columns = [1, (i - 1, i, i - 1, i, i = 2, n)]
  unit_values = [1, (1, -1, -1, 1, i = 2, n)]

  ! Two cases: a unit load at the end, and one on every node.
  loads = 0
  loads(n, 1) = 1
  loads(:, 2) = 1

  call solver%create(stat, tb_solver_options(kind=TB_POSITIVE_DEFINITE), message)
  call check()
  call solver%analyse(tb_matrix(n, rows, columns, unit_values), stat, message)
  call check()
  do step = 1, 4
    stiffness = step
    call solver%refactor(stiffness * unit_values, stat, message)
    call check()
    call solver%solve(loads, moves, stat, errmsg=message)
    call check()
    if (.not. all(abs(moves(n, :) * stiffness / [n, n * (n + 1) / 2] - 1) < 1e-10_dp)) then
      error stop 'The end should move n / k, and n (n + 1) / 2k'
    end if
  end do
  print '("The end moves ", f0.3, " and ", f0.3)', moves(n, :)
  call solver%destroy()

contains

  subroutine check()
    if (stat == TB_OK) return
    write (error_unit, '(a)') trim(message)
    error stop
  end subroutine
end program
