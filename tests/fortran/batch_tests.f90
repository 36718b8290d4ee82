module batch_tests
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use checks
  implicit none
  private
  public :: test_batches

  ! System s is s times the matrix, with s^2 times the load.
  integer, parameter :: systems = 11
  real(dp) :: scaled(7, systems), b(3, systems), expected(3, systems)
  integer :: statuses(systems)
  type(tb_batch) :: batch

contains

  subroutine test_batches()
    integer :: s
    do s = 1, systems
      scaled(:, s) = s * values
      b(:, s) = s * s * load
      expected(:, s) = s * answer
    end do
    call batch%create(tb_matrix(3, rows, columns, values), stat)
    call layouts()
    call sections_and_failures()
    call misuse()
    call batch%destroy()
  end subroutine

  subroutine layouts()
    real(dp) :: x(3, systems), bs(3, 2, systems), xs(3, 2, systems)
    real(dp), allocatable :: interleaved(:)
    integer(int64) :: count, positions(7)
    integer(c_size_t) :: before
    integer :: s
    bs(:, 1, :) = b
    bs(:, 2, :) = -b
    call batch%solve(scaled, b, x, statuses, stat, message)
    call expect_near('per system', [x], [expected])
    before = allocation_count()
    call batch%solve(scaled, bs, xs, statuses, stat, message)
    call expect('a warm batch allocates nothing', allocation_count() == before)
    call expect_near('two right-hand sides', [xs(:, 2, :)], [-expected])

    call batch%get_value_count(systems, count, stat)
    call expect('whole groups', stat == TB_OK .and. count == 16 * 7)
    allocate (interleaved(count), source=0.0_dp)
    do s = 1, systems
      call batch%get_positions(s, positions, stat)
      interleaved(positions) = -scaled(:, s)
    end do
    call batch%solve(interleaved, b, x, statuses, stat, message)
    call expect_near('interleaved', [x], [-expected])
    call batch%solve(interleaved, bs, xs, statuses, stat, message)
    call expect_near('interleaved, two right-hand sides', [xs(:, 2, :)], [expected])
  end subroutine

  subroutine sections_and_failures()
    real(dp) :: broken(7, systems), x(4, 6)
    type(tb_batch_report) :: report
    type(tb_analysis) :: analysis
    broken = scaled
    broken(:, 5) = 0
    statuses = 77
    call batch%solve(broken(:, ::2), b(:, ::2), x(2:, :), statuses(::2), stat, message)
    call expect_failure(TB_SINGULAR, '1 of 6 systems failed. In system 3,')
    call expect('statuses', all(statuses == [0, 77, 0, 77, TB_SINGULAR, 77, 0, 77, 0, 77, 0]))
    call expect('NaN', all(ieee_is_nan(x(2:, 3))))
    call batch%get_report(report, stat)
    call expect('report', report%failed == 1)
    call expect_near('the others', [x(2:, 4:)], [expected(:, 7::2)])
    call batch%get_analysis(analysis, stat)
    call expect('analysis', stat == TB_OK .and. analysis%triplets == 7)
    call batch%repivot(merge(0.0_dp, values, columns == 3), stat, message)
    call expect_failure(TB_SINGULAR, 'column 3')
  end subroutine

  subroutine misuse()
    real(dp) :: x(3, systems)
    integer(int64) :: positions(7)
    call batch%solve(scaled, b, x(:, 2:), statuses, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'x: the array has 3 x 10 items. Give 3 x 11.')
    call batch%solve(scaled, b, x, statuses(2:), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'statuses: the array has 10 items. Give 11.')
    call batch%solve(transpose(scaled), b, x, statuses, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'values: the array has 11 x 7 items')
    call batch%solve(scaled(:6, :), b, x, statuses, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'values: the array has 66 items. Give 77')
    call batch%solve(scaled, b(:2, :), x(:2, :), statuses, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'the vectors have 2 values. Give 3')
    call batch%get_positions(0, positions, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'system: it is 0')
    call batch%get_positions(1, positions(2:), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'positions: the array has 6 items')
  end subroutine
end module
