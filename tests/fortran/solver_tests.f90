module solver_tests
  use checks
  implicit none
  private
  public :: test_solvers

  type(tb_solver) :: solver

contains

  subroutine test_solvers()
    call default_options()
    call solver%create(stat)
    call forms()
    call sections()
    call accuracy()
    call failures_count_from_one()
    call misuse()
    call pivoting()
    call clones()
    call warm_calls()
    call solver%destroy()
    call solver%destroy()
  end subroutine

  subroutine default_options()
    interface
      function tb_solver_options_init(options, size) result(status) bind(c)
        use, intrinsic :: iso_c_binding
        import :: tb_solver_options
        type(tb_solver_options), intent(inout) :: options
        integer(c_size_t), value :: size
        integer(c_int32_t) :: status
      end function
    end interface
    type(tb_solver_options) :: from_c, own
    own%size = storage_size(own) / 8
    stat = tb_solver_options_init(from_c, own%size)
    call expect('the defaults are those of C', &
      stat == TB_OK .and. all(transfer(own, [0]) == transfer(from_c, [0])))
  end subroutine

  subroutine expect_answer(what, matrix, b)
    character(*), intent(in) :: what
    type(tb_matrix), intent(in) :: matrix
    real(dp), intent(in) :: b(:)
    real(dp) :: x(3)
    x = 0
    call solver%factor(matrix, stat, message)
    if (stat == TB_OK) call solver%solve(b, x, stat, errmsg=message)
    call expect_near(what, x, answer)
  end subroutine

  subroutine forms()
    integer, parameter :: starts(4) = [1, 3, 6, 8], lower(5) = [1, 3, 4, 6, 7]
    integer(int64), parameter :: wide_rows(7) = rows, wide_columns(7) = columns
    real(dp) :: none(0), nothing(0)
    call expect_answer('triplets', tb_matrix(3, rows, columns, values), load)
    call expect_answer('wide', tb_matrix(3, wide_rows, wide_columns, values), load)
    call expect_answer('all wide', tb_matrix(3_int64, wide_rows, wide_columns, values), load)
    call expect_answer('from 0', tb_matrix(3, rows - 1, columns - 1, values, base=0), load)
    call expect_answer('CSR', tb_matrix(3, starts, columns, values, TB_CSR), load)
    call expect_answer('CSC', tb_matrix(3, columns, starts, values, TB_CSC), transposed_load)
    call expect_answer('a triangle', &
      tb_matrix(3, rows(lower), columns(lower), values(lower), part=TB_LOWER), &
      [8.0_dp, 21.0_dp, 24.0_dp])
    call solver%factor(tb_matrix(0, rows(:0), columns(:0), values(:0)), stat, message)
    if (stat == TB_OK) call solver%solve(none, nothing, stat, errmsg=message)
    call expect('no unknowns', stat == TB_OK)
  end subroutine

  subroutine sections()
    real(dp) :: table(2, 7), b(5, 4), x(6, 2)
    call expect_answer('reversed', &
      tb_matrix(3, rows(7:1:-1), columns(7:1:-1), values(7:1:-1)), load)
    table(1, :) = 99
    table(2, :) = 2 * values(7:1:-1)
    call solver%refactor(table(2, :), stat, message)
    b = 99
    b(2:4, 1) = 2 * load
    b(2:4, 4) = 4 * load
    x = -7
    call solver%solve(b(2:4, 1:4:3), x(::2, :), stat, errmsg=message)
    call expect_near('strided columns', [x(::2, :)], [answer, 2 * answer])
    call expect_near('the gaps are kept', [x(2::2, :)], spread(-7.0_dp, 1, 6))
    call solver%solve(2 * transposed_load, table(1, 5:3:-1), stat, transpose=.true.)
    call expect_near('transposed into a row', table(1, 5:3:-1), answer)
  end subroutine

  subroutine accuracy()
    type(tb_matrix) :: matrix
    type(tb_analysis) :: analysis
    real(dp) :: x(3), xs(3, 2), bs(3, 2), error, reciprocal
    integer :: column
    matrix = tb_matrix(3, rows, columns, 1.01_dp * values)
    call solver%factor(matrix, stat)
    call solver%get_analysis(analysis, stat)
    call expect('analysis', stat == TB_OK .and. analysis%n == 3 .and. analysis%entries == 7)

    ! With x = 0 the residual is b. With twice the answer it is 24 / (9 * 6 + 24).
    matrix%values(:) = values
    call solver%backward_error(matrix, load, 2 * answer, error, stat)
    call expect_near('backward error', [error], [24 / 78.0_dp])
    bs = spread(transposed_load, 2, 2)
    xs(:, 1) = answer
    xs(:, 2) = 0
    call solver%backward_error(matrix, bs, xs, error, stat, transpose=.true.)
    call expect_near('backward error of columns', [error], [1.0_dp])

    call solver%solve(load, x, stat)
    call solver%refine(matrix, load, x, error, stat, errmsg=message)
    call expect_near('refined', [x, error], [answer, 0.0_dp])
    call solver%solve(bs, xs, stat, .true.)
    call solver%refine(matrix, bs, xs, error, stat, .true., message)
    call expect_near('refined columns', [xs], [answer, answer])

    ! Unknowns 2 and 3 have the block (1, e - 1; e - 1, 1), whose condition is 2 / e - 1.
    matrix%values(:) = [1.0_dp, 0.0_dp, 0.0_dp, 1.0_dp, -0.99_dp, -0.99_dp, 1.0_dp]
    call solver%factor(matrix, stat)
    call solver%estimate_condition(matrix, reciprocal, stat, column)
    call expect_near('condition', [reciprocal], [1 / 199.0_dp])
    call expect('weakest column', column == 2 .or. column == 3)
  end subroutine

  subroutine failures_count_from_one()
    type(tb_solver_report) :: report
    character(9) :: short
    real(dp) :: x(3)
    call solver%factor(tb_matrix(3, rows, columns, merge(0.0_dp, values, columns == 3)), &
      stat, message)
    call expect_failure(TB_SINGULAR, 'singular at column 3')
    call solver%get_report(report, stat)
    call expect('the failing column', stat == TB_OK .and. report%column == 3)
    x = answer
    call solver%solve(load, x, stat, errmsg=short)
    call expect('a short message', stat == TB_SINGULAR .and. short == 'tb_solver')
    call solver%solve(load, x, stat)
    call expect('x is left alone', stat == TB_SINGULAR .and. all(abs(x - answer) <= 0))
    call solver%factor(tb_matrix(3, rows - 1, columns, values), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'triplet 1: entry (0, 1) is outside')
  end subroutine

  subroutine misuse()
    type(tb_solver) :: never_made
    type(tb_matrix) :: empty, matrix
    real(dp) :: x(3), long(6), bs(3, 2), wide(2, 3), error
    bs = 1
    call never_made%refactor(values, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'the handle is NULL')
    call never_made%create(stat, tb_solver_options(backend=9), message)
    call expect_failure(TB_INVALID_ARGUMENT, 'options.backend: it is 9')
    call solver%analyse(empty, stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'it has no arrays')
    call solver%factor(tb_matrix(3, rows(:6), columns, values), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'rows: the array has 6 items. Give 7.')
    call solver%repivot(tb_matrix(3, rows, columns, values, TB_CSC), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'columns: the array has 7 items. Give 4.')
    call solver%factor(tb_matrix(-3, rows, columns, values), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'matrix.n: it is -3')

    matrix = tb_matrix(3, rows, columns, values)
    call solver%factor(matrix, stat)
    call solver%refactor(values(:6), stat, message)
    call expect_failure(TB_INVALID_ARGUMENT, 'the array has 6 items. Give 7')
    call solver%solve(load, long, stat, errmsg=message)
    call expect_failure(TB_INVALID_ARGUMENT, 'x: the array has 6 items. Give 3.')
    call solver%solve([load, load], long, stat, errmsg=message)
    call expect_failure(TB_INVALID_ARGUMENT, 'the vectors have 6 values. Give 3')
    call solver%solve(bs, wide, stat, errmsg=message)
    call expect_failure(TB_INVALID_ARGUMENT, 'x: the array has 2 x 3 items. Give 3 x 2.')
    call solver%refine(matrix, bs, wide, error, stat, errmsg=message)
    call expect_failure(TB_INVALID_ARGUMENT, 'Give 3 x 2.')
    matrix%values = [values, values]
    call solver%refine(matrix, load, x, error, stat, errmsg=message)
    call expect_failure(TB_INVALID_ARGUMENT, 'rows: the array has 7 items. Give 14.')
  end subroutine

  subroutine pivoting()
    type(tb_solver) :: strict
    type(tb_matrix) :: swap
    real(dp) :: x(2)
    swap = tb_matrix(2, [1, 2, 1, 2], [1, 1, 2, 2], [0.0_dp, 1.0_dp, 1.0_dp, 0.0_dp])
    call strict%create(stat, tb_solver_options(backend=TB_BACKEND_SPARSE, fresh_pivoting=0))
    call strict%factor(swap, stat, message)
    call expect_failure(TB_NEEDS_PIVOTING, 'pivot order is unsafe')
    call strict%repivot(swap, stat, message)
    call strict%solve(answer(:2), x, stat)
    call expect_near('repivoted', x, answer(2:1:-1))
    call strict%destroy()
  end subroutine

  subroutine clones()
    type(tb_solver) :: copies(2)
    real(dp) :: x(3)
    call solver%factor(tb_matrix(3, rows, columns, values), stat)
    call solver%clone(copies(1), stat)
    call solver%clone(copies(1), stat)
    call solver%refactor(2 * values, stat)
    call copies(1)%solve(load, x, stat)
    call expect_near('a clone has its own factor', x, answer)
    call copies%destroy()
  end subroutine

  subroutine warm_calls()
    type(tb_matrix) :: matrix
    real(dp) :: b(3, 2), x(3, 2)
    integer(c_size_t) :: before
    matrix = tb_matrix(3, rows, columns, values)
    b = spread(load, 2, 2)
    call solver%factor(matrix, stat)
    before = allocation_count()
    call solver%factor(matrix, stat, message)
    call solver%refactor(matrix%values, stat, message)
    call solver%solve(b, x, stat, errmsg=message)
    call solver%solve(b(:, 2), x(:, 1), stat, errmsg=message)
    call expect('contiguous arrays are not copied', allocation_count() == before)
    call expect_near('warm', [x], [answer, answer])
  end subroutine
end module
