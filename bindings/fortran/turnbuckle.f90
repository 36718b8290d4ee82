! Turnbuckle's solvers and batches for Fortran 2008. It is one file, which the host's own compiler
! builds, since a .mod file serves only the compiler that wrote it.

! The C API as it is in turnbuckle/c/solvers.h, which has the contracts. Use `turnbuckle` instead.
module turnbuckle_c
  use, intrinsic :: iso_c_binding, only: i32 => c_int32_t, i64 => c_int64_t, dp => c_double, &
    c_size_t, c_ptr, c_null_ptr
  implicit none

  integer(i32), parameter :: TB_OK = 0, TB_SINGULAR = 1, TB_NOT_POSITIVE_DEFINITE = 2, &
    TB_NOT_SYMMETRIC = 3, TB_NOT_FINITE = 4, TB_NEEDS_PIVOTING = 5, TB_UNSTABLE = 6, &
    TB_NO_CONVERGENCE = 7, TB_TOO_MANY_CONTACTS = 8
  integer(i32), parameter :: TB_INVALID_ARGUMENT = -1, TB_INVALID_FILE = -2, TB_FILE_ACCESS = -3, &
    TB_LIMIT_EXCEEDED = -4, TB_UNSUPPORTED = -5, TB_DEVICE_ERROR = -6, TB_OUT_OF_MEMORY = -7, &
    TB_INTERNAL_ERROR = -8
  integer(i32), parameter :: TB_COO = 0, TB_CSR = 1, TB_CSC = 2
  integer(i32), parameter :: TB_WHOLE = 0, TB_LOWER = 1, TB_UPPER = 2
  integer(i32), parameter :: TB_BACKEND_AUTOMATIC = 0, TB_BACKEND_DENSE = 1, &
    TB_BACKEND_BANDED = 2, TB_BACKEND_SPARSE = 3, TB_BACKEND_ITERATIVE = 4
  integer(i32), parameter :: TB_GENERAL = 0, TB_POSITIVE_DEFINITE = 1, TB_SYMMETRIC = 2
  integer(i32), parameter :: TB_PRECISION_FULL = 0, TB_PRECISION_MIXED = 1
  integer(i32), parameter :: TB_CPU = 0, TB_CUDA = 1
  integer(i32), parameter :: TB_NO_TRANSPOSE = 0, TB_TRANSPOSE = 1
  integer(i32), parameter :: TB_PER_SYSTEM = 0, TB_INTERLEAVED = 1

  ! The module `turnbuckle` sets each `size`.

  type, bind(c) :: c_matrix
    integer(c_size_t) :: size = 0
    type(c_ptr) :: assembly = c_null_ptr
    integer(i64) :: n = 0, count = 0
    integer(i32) :: layout = TB_COO, part = TB_WHOLE
    integer(i64) :: base = 1
    type(c_ptr) :: rows = c_null_ptr, columns = c_null_ptr
    type(c_ptr) :: rows64 = c_null_ptr, columns64 = c_null_ptr, values = c_null_ptr
  end type

  type, bind(c) :: tb_solver_options
    integer(c_size_t) :: size = 0
    integer(i32) :: backend = TB_BACKEND_AUTOMATIC, kind = TB_GENERAL
    integer(i32) :: precision = TB_PRECISION_FULL, device = TB_CPU
    integer(i32) :: threads = 1, fresh_pivoting = 1
    real(dp) :: pivot_tolerance = 0.01_dp
    integer(i64) :: memory_limit = 4 * 1024_i64**3
    real(dp) :: iterative_tolerance = 0, iterative_fill = 4
    integer(i64) :: iterative_max_iterations = 5000
  end type

  type, bind(c) :: tb_analysis
    integer(c_size_t) :: size = 0
    integer(i32) :: backend = TB_BACKEND_AUTOMATIC, supernodes = 0
    integer(i64) :: n = 0, triplets = 0, entries = 0, factor_values = 0, bytes = 0
  end type

  type, bind(c) :: tb_solver_report
    integer(c_size_t) :: size = 0
    integer(i64) :: row = -1, column = -1
    integer(i32) :: analysed = 0, repivoted = 0, iterations = 0, refactored_in_double = 0
    real(dp) :: backward_error = 0
  end type

  type, bind(c) :: tb_batch_report
    integer(c_size_t) :: size = 0
    integer(i64) :: failed = 0, repaired = 0, repivoted = 0
  end type

  interface
    type(c_ptr) function tb_last_message() bind(c)
      import
    end function
    integer(i32) function tb_solver_create(options, solver) bind(c)
      import
      type(tb_solver_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
    end function
    integer(i32) function tb_solver_clone(solver, copy) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_ptr), intent(out) :: copy
    end function
    integer(i32) function tb_solver_destroy(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end function
    integer(i32) function tb_solver_analyse(solver, matrix) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
    end function
    integer(i32) function tb_solver_factor(solver, matrix) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
    end function
    integer(i32) function tb_solver_refactor(solver, count, values) bind(c)
      import
      type(c_ptr), value :: solver
      integer(i64), value :: count
      real(dp), intent(in) :: values(*)
    end function
    integer(i32) function tb_solver_repivot(solver, matrix) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
    end function
    integer(i32) function tb_solver_solve(solver, transpose, n, count, b, x) bind(c)
      import
      type(c_ptr), value :: solver
      integer(i32), value :: transpose
      integer(i64), value :: n, count
      real(dp), intent(in) :: b(*)
      real(dp), intent(inout) :: x(*)
    end function
    integer(i32) function tb_solver_refine(solver, matrix, transpose, n, count, b, x, error) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
      integer(i32), value :: transpose
      integer(i64), value :: n, count
      real(dp), intent(in) :: b(*)
      real(dp), intent(inout) :: x(*), error
    end function
    integer(i32) function tb_solver_backward_error(solver, matrix, transpose, n, count, b, x, &
        error) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
      integer(i32), value :: transpose
      integer(i64), value :: n, count
      real(dp), intent(in) :: b(*), x(*)
      real(dp), intent(inout) :: error
    end function
    integer(i32) function tb_solver_estimate_condition(solver, matrix, reciprocal, column) bind(c)
      import
      type(c_ptr), value :: solver
      type(c_matrix), intent(in) :: matrix
      real(dp), intent(inout) :: reciprocal
      integer(i64), intent(inout) :: column
    end function
    integer(i32) function tb_solver_get_analysis(solver, analysis) bind(c)
      import
      type(c_ptr), value :: solver
      type(tb_analysis), intent(inout) :: analysis
    end function
    integer(i32) function tb_solver_get_report(solver, report) bind(c)
      import
      type(c_ptr), value :: solver
      type(tb_solver_report), intent(inout) :: report
    end function
    integer(i32) function tb_batch_create(pattern, options, batch) bind(c)
      import
      type(c_matrix), intent(in) :: pattern
      type(tb_solver_options), intent(in) :: options
      type(c_ptr), intent(out) :: batch
    end function
    integer(i32) function tb_batch_destroy(batch) bind(c)
      import
      type(c_ptr), value :: batch
    end function
    integer(i32) function tb_batch_get_value_count(batch, layout, systems, value_count) bind(c)
      import
      type(c_ptr), value :: batch
      integer(i32), value :: layout
      integer(i64), value :: systems
      integer(i64), intent(inout) :: value_count
    end function
    integer(i32) function tb_batch_get_positions(batch, layout, system, count, positions) bind(c)
      import
      type(c_ptr), value :: batch
      integer(i32), value :: layout
      integer(i64), value :: system, count
      integer(i64), intent(inout) :: positions(*)
    end function
    integer(i32) function tb_batch_solve(batch, layout, systems, value_count, values, n, count, b, &
        x, statuses) bind(c)
      import
      type(c_ptr), value :: batch
      integer(i32), value :: layout
      integer(i64), value :: systems, value_count, n, count
      real(dp), intent(in) :: values(*), b(*)
      real(dp), intent(inout) :: x(*)
      integer(i32), intent(inout) :: statuses(*)
    end function
    integer(i32) function tb_batch_repivot(batch, count, values) bind(c)
      import
      type(c_ptr), value :: batch
      integer(i64), value :: count
      real(dp), intent(in) :: values(*)
    end function
    integer(i32) function tb_batch_get_analysis(batch, analysis) bind(c)
      import
      type(c_ptr), value :: batch
      type(tb_analysis), intent(inout) :: analysis
    end function
    integer(i32) function tb_batch_get_report(batch, report) bind(c)
      import
      type(c_ptr), value :: batch
      type(tb_batch_report), intent(inout) :: report
    end function
  end interface
end module

! Each subroutine sets `stat` to TB_OK or another status, and after a failure sets `errmsg` if it is
! present. Arrays may be any sections, and their sizes are checked. Right-hand sides are columns.
module turnbuckle
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_loc, c_null_char, c_sizeof
  use turnbuckle_c
  implicit none
  private

  public :: TB_OK, TB_SINGULAR, TB_NOT_POSITIVE_DEFINITE, TB_NOT_SYMMETRIC, TB_NOT_FINITE, &
    TB_NEEDS_PIVOTING, TB_UNSTABLE, TB_NO_CONVERGENCE, TB_INVALID_ARGUMENT, TB_LIMIT_EXCEEDED, &
    TB_UNSUPPORTED, TB_DEVICE_ERROR, TB_OUT_OF_MEMORY, TB_INTERNAL_ERROR
  public :: TB_COO, TB_CSR, TB_CSC, TB_WHOLE, TB_LOWER, TB_UPPER, TB_BACKEND_AUTOMATIC, &
    TB_BACKEND_DENSE, TB_BACKEND_BANDED, TB_BACKEND_SPARSE, TB_BACKEND_ITERATIVE, TB_GENERAL, &
    TB_POSITIVE_DEFINITE, TB_SYMMETRIC, TB_PRECISION_FULL, TB_PRECISION_MIXED, TB_CPU, TB_CUDA
  public :: tb_matrix, tb_solver, tb_batch, tb_solver_options, tb_analysis, tb_solver_report, &
    tb_batch_report

  ! It has copies of its arrays, so they need not be targets, be contiguous or outlive it.
  type :: tb_matrix
    real(dp), allocatable :: values(:)
    integer(i64), allocatable, private :: rows(:), columns(:)
    type(c_matrix), private :: form
  end type

  ! tb_matrix(n, rows, columns, values [, layout] [, part] [, base]), where `base` is 1 by default.
  interface tb_matrix
    module procedure matrix_32, matrix_32_64, matrix_64
  end interface

  ! Solvers and batches are handles: assignment makes no copy, and each is destroyed once.
  type :: tb_solver
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => create_solver, destroy => destroy_solver, clone
    procedure :: analyse, factor, refactor, repivot, estimate_condition
    procedure :: get_analysis => solver_analysis, get_report => solver_report
    procedure, private :: solve_1, solve_2, refine_1, refine_2, error_1, error_2
    generic :: solve => solve_1, solve_2
    generic :: refine => refine_1, refine_2
    generic :: backward_error => error_1, error_2
  end type

  type :: tb_batch
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => create_batch, destroy => destroy_batch, repivot => repivot_batch
    procedure :: get_value_count, get_positions
    procedure :: get_analysis => batch_analysis, get_report => batch_report
    procedure, private :: per_system_2, per_system_3, interleaved_2, interleaved_3
    generic :: solve => per_system_2, per_system_3, interleaved_2, interleaved_3
  end type

contains

  ! Failures

  subroutine finish(status, stat, errmsg)
    integer(i32), intent(in) :: status
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    character(kind=c_char), pointer :: text(:)
    integer :: k
    stat = status
    if (status == TB_OK .or. .not. present(errmsg)) return
    call c_f_pointer(tb_last_message(), text, [len(errmsg)])
    errmsg = ''
    do k = 1, len(errmsg)
      if (text(k) == c_null_char) exit
      errmsg(k:k) = text(k)
    end do
  end subroutine

  subroutine check_shape(name, actual, expected, stat, errmsg)
    character(*), intent(in) :: name
    integer(i64), intent(in) :: actual(:), expected(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    character(*), parameter :: extents = '(*(i0, :, " x "))'
    character(80) :: has, needs
    stat = TB_OK
    if (all(actual == expected)) return
    stat = TB_INVALID_ARGUMENT
    if (.not. present(errmsg)) return
    write (has, extents) actual
    write (needs, extents) expected
    errmsg = name // ': the array has ' // trim(has) // ' items. Give ' // trim(needs) // '.'
  end subroutine

  ! Matrices

  function matrix_64(n, rows, columns, values, layout, part, base) result(matrix)
    integer(i64), intent(in) :: n, rows(:), columns(:)
    real(dp), intent(in) :: values(:)
    integer, intent(in), optional :: layout, part, base
    type(tb_matrix) :: matrix
    allocate (matrix%rows(size(rows)), matrix%columns(size(columns)), matrix%values(size(values)))
    matrix%rows(:) = rows
    matrix%columns(:) = columns
    matrix%values(:) = values
    matrix%form%n = n
    if (present(layout)) matrix%form%layout = int(layout, i32)
    if (present(part)) matrix%form%part = int(part, i32)
    if (present(base)) matrix%form%base = base
  end function

  function matrix_32_64(n, rows, columns, values, layout, part, base) result(matrix)
    integer(i32), intent(in) :: n
    integer(i64), intent(in) :: rows(:), columns(:)
    real(dp), intent(in) :: values(:)
    integer, intent(in), optional :: layout, part, base
    type(tb_matrix) :: matrix
    matrix = matrix_64(int(n, i64), rows, columns, values, layout, part, base)
  end function

  function matrix_32(n, rows, columns, values, layout, part, base) result(matrix)
    integer(i32), intent(in) :: n, rows(:), columns(:)
    real(dp), intent(in) :: values(:)
    integer, intent(in), optional :: layout, part, base
    type(tb_matrix) :: matrix
    matrix = matrix_64(int(n, i64), int(rows, i64), int(columns, i64), values, layout, part, base)
  end function

  ! The view lasts while the caller's `matrix` is a target.
  subroutine view_of(matrix, view, stat, errmsg)
    type(tb_matrix), intent(in), target :: matrix
    type(c_matrix), intent(out) :: view
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. (allocated(matrix%rows) .and. allocated(matrix%values))) then
      stat = TB_INVALID_ARGUMENT
      if (present(errmsg)) errmsg = 'matrix: it has no arrays. Make it with tb_matrix(n, ...).'
      return
    end if
    view = matrix%form
    view%size = c_sizeof(view)
    view%count = size(matrix%values, kind=i64)
    call check_shape('rows', shape(matrix%rows, i64), [length(TB_CSR)], stat, errmsg)
    if (stat /= TB_OK) return
    call check_shape('columns', shape(matrix%columns, i64), [length(TB_CSC)], stat, errmsg)
    if (size(matrix%rows) > 0) view%rows64 = c_loc(matrix%rows)
    if (size(matrix%columns) > 0) view%columns64 = c_loc(matrix%columns)
    if (view%count > 0) view%values = c_loc(matrix%values)
  contains
    integer(i64) function length(compressed)
      integer(i32), intent(in) :: compressed
      length = merge(view%n + 1, view%count, view%layout == compressed)
    end function
  end subroutine

  type(tb_solver_options) function sized(options)
    type(tb_solver_options), intent(in), optional :: options
    sized = tb_solver_options()
    if (present(options)) sized = options
    sized%size = c_sizeof(sized)
  end function

  integer(i32) function way(transpose)
    logical, intent(in), optional :: transpose
    way = TB_NO_TRANSPOSE
    if (present(transpose)) way = merge(TB_TRANSPOSE, TB_NO_TRANSPOSE, transpose)
  end function

  ! Solvers. Creating one, or cloning into it, first destroys what it held.

  subroutine create_solver(self, stat, options, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_solver_options), intent(in), optional :: options
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call self%destroy()
    call finish(tb_solver_create(sized(options), self%handle), stat, errmsg)
  end subroutine

  subroutine clone(self, copy, stat, errmsg)
    class(tb_solver), intent(in) :: self
    type(tb_solver), intent(inout) :: copy
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    call finish(tb_solver_clone(self%handle, made), stat, errmsg)
    call copy%destroy()
    copy%handle = made
  end subroutine

  impure elemental subroutine destroy_solver(self)
    class(tb_solver), intent(inout) :: self
    integer :: stat
    call finish(tb_solver_destroy(self%handle), stat)
    self%handle = c_null_ptr
  end subroutine

  subroutine analyse(self, matrix, stat, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_analyse(self%handle, view), stat, errmsg)
  end subroutine

  subroutine factor(self, matrix, stat, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_factor(self%handle, view), stat, errmsg)
  end subroutine

  subroutine repivot(self, matrix, stat, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_repivot(self%handle, view), stat, errmsg)
  end subroutine

  subroutine refactor(self, values, stat, errmsg)
    class(tb_solver), intent(inout) :: self
    real(dp), intent(in) :: values(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(tb_solver_refactor(self%handle, size(values, kind=i64), values), stat, errmsg)
  end subroutine

  subroutine solve_1(self, b, x, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    real(dp), intent(in) :: b(:)
    real(dp), intent(inout) :: x(:)
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_solve(self%handle, way(transpose), &
      size(b, 1, i64), 1_i64, b, x), stat, errmsg)
  end subroutine

  subroutine solve_2(self, b, x, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    real(dp), intent(in) :: b(:, :)
    real(dp), intent(inout) :: x(:, :)
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_solve(self%handle, way(transpose), &
      size(b, 1, i64), size(b, 2, i64), b, x), stat, errmsg)
  end subroutine

  subroutine refine_1(self, matrix, b, x, error, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    real(dp), intent(in) :: b(:)
    real(dp), intent(inout) :: x(:)
    real(dp), intent(out) :: error
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_refine(self%handle, view, way(transpose), &
      size(b, 1, i64), 1_i64, b, x, error), stat, errmsg)
  end subroutine

  subroutine refine_2(self, matrix, b, x, error, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    real(dp), intent(in) :: b(:, :)
    real(dp), intent(inout) :: x(:, :)
    real(dp), intent(out) :: error
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_refine(self%handle, view, way(transpose), &
      size(b, 1, i64), size(b, 2, i64), b, x, error), stat, errmsg)
  end subroutine

  subroutine error_1(self, matrix, b, x, error, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    real(dp), intent(in) :: b(:), x(:)
    real(dp), intent(out) :: error
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_backward_error(self%handle, view, way(transpose), &
      size(b, 1, i64), 1_i64, b, x, error), stat, errmsg)
  end subroutine

  subroutine error_2(self, matrix, b, x, error, stat, transpose, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    real(dp), intent(in) :: b(:, :), x(:, :)
    real(dp), intent(out) :: error
    logical, intent(in), optional :: transpose
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call check_shape('x', shape(x, i64), shape(b, i64), stat, errmsg)
    if (stat == TB_OK) call finish(tb_solver_backward_error(self%handle, view, way(transpose), &
      size(b, 1, i64), size(b, 2, i64), b, x, error), stat, errmsg)
  end subroutine

  subroutine estimate_condition(self, matrix, reciprocal, stat, column, errmsg)
    class(tb_solver), intent(inout) :: self
    type(tb_matrix), intent(in), target :: matrix
    real(dp), intent(out) :: reciprocal
    integer, intent(out), optional :: column
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    integer(i64) :: weakest
    weakest = -1
    call view_of(matrix, view, stat, errmsg)
    if (stat == TB_OK) call finish( &
      tb_solver_estimate_condition(self%handle, view, reciprocal, weakest), stat, errmsg)
    if (present(column)) column = int(weakest)
  end subroutine

  subroutine solver_analysis(self, analysis, stat, errmsg)
    class(tb_solver), intent(in) :: self
    type(tb_analysis), intent(out) :: analysis
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    analysis%size = c_sizeof(analysis)
    call finish(tb_solver_get_analysis(self%handle, analysis), stat, errmsg)
  end subroutine

  subroutine solver_report(self, report, stat, errmsg)
    class(tb_solver), intent(in) :: self
    type(tb_solver_report), intent(out) :: report
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    report%size = c_sizeof(report)
    call finish(tb_solver_get_report(self%handle, report), stat, errmsg)
  end subroutine

  ! Batches. `values` is (triplet, system), or interleaved in one dimension. `b` and `x` are
  ! (row, system) or (row, right-hand side, system).

  subroutine create_batch(self, pattern, stat, options, errmsg)
    class(tb_batch), intent(inout) :: self
    type(tb_matrix), intent(in), target :: pattern
    type(tb_solver_options), intent(in), optional :: options
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_matrix) :: view
    call self%destroy()
    call view_of(pattern, view, stat, errmsg)
    if (stat == TB_OK) call finish(tb_batch_create(view, sized(options), self%handle), stat, errmsg)
  end subroutine

  impure elemental subroutine destroy_batch(self)
    class(tb_batch), intent(inout) :: self
    integer :: stat
    call finish(tb_batch_destroy(self%handle), stat)
    self%handle = c_null_ptr
  end subroutine

  subroutine solve_systems(self, layout, values_shape, values, b_shape, b, x_shape, x, statuses, &
                           stat, errmsg)
    class(tb_batch), intent(inout) :: self
    integer(i32), intent(in) :: layout
    integer(i64), intent(in) :: values_shape(:), b_shape(:), x_shape(:)
    real(dp), intent(in) :: values(*), b(*)
    real(dp), intent(inout) :: x(*)
    integer(i32), intent(inout) :: statuses(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    integer(i64) :: systems
    systems = b_shape(size(b_shape))
    call check_shape('x', x_shape, b_shape, stat, errmsg)
    if (stat == TB_OK) call check_shape('statuses', shape(statuses, i64), [systems], stat, errmsg)
    if (stat == TB_OK .and. layout == TB_PER_SYSTEM) &
      call check_shape('values', values_shape, [values_shape(1), systems], stat, errmsg)
    if (stat /= TB_OK) return
    call finish(tb_batch_solve(self%handle, layout, systems, product(values_shape), values, &
      b_shape(1), product(b_shape(2:size(b_shape) - 1)), b, x, statuses), stat, errmsg)
  end subroutine

  subroutine per_system_2(self, values, b, x, statuses, stat, errmsg)
    class(tb_batch), intent(inout) :: self
    real(dp), intent(in) :: values(:, :), b(:, :)
    real(dp), intent(inout) :: x(:, :)
    integer(i32), intent(inout) :: statuses(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call solve_systems(self, TB_PER_SYSTEM, shape(values, i64), values, shape(b, i64), b, &
      shape(x, i64), x, statuses, stat, errmsg)
  end subroutine

  subroutine per_system_3(self, values, b, x, statuses, stat, errmsg)
    class(tb_batch), intent(inout) :: self
    real(dp), intent(in) :: values(:, :), b(:, :, :)
    real(dp), intent(inout) :: x(:, :, :)
    integer(i32), intent(inout) :: statuses(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call solve_systems(self, TB_PER_SYSTEM, shape(values, i64), values, shape(b, i64), b, &
      shape(x, i64), x, statuses, stat, errmsg)
  end subroutine

  subroutine interleaved_2(self, values, b, x, statuses, stat, errmsg)
    class(tb_batch), intent(inout) :: self
    real(dp), intent(in) :: values(:), b(:, :)
    real(dp), intent(inout) :: x(:, :)
    integer(i32), intent(inout) :: statuses(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call solve_systems(self, TB_INTERLEAVED, shape(values, i64), values, shape(b, i64), b, &
      shape(x, i64), x, statuses, stat, errmsg)
  end subroutine

  subroutine interleaved_3(self, values, b, x, statuses, stat, errmsg)
    class(tb_batch), intent(inout) :: self
    real(dp), intent(in) :: values(:), b(:, :, :)
    real(dp), intent(inout) :: x(:, :, :)
    integer(i32), intent(inout) :: statuses(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call solve_systems(self, TB_INTERLEAVED, shape(values, i64), values, shape(b, i64), b, &
      shape(x, i64), x, statuses, stat, errmsg)
  end subroutine

  subroutine repivot_batch(self, values, stat, errmsg)
    class(tb_batch), intent(inout) :: self
    real(dp), intent(in) :: values(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(tb_batch_repivot(self%handle, size(values, kind=i64), values), stat, errmsg)
  end subroutine

  ! The length of an interleaved array.
  subroutine get_value_count(self, systems, count, stat, errmsg)
    class(tb_batch), intent(in) :: self
    integer, intent(in) :: systems
    integer(i64), intent(out) :: count
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(tb_batch_get_value_count(self%handle, TB_INTERLEAVED, int(systems, i64), count), &
      stat, errmsg)
  end subroutine

  ! Where one system's values go in it. The system and the positions count from the pattern's base.
  subroutine get_positions(self, system, positions, stat, errmsg)
    class(tb_batch), intent(in) :: self
    integer, intent(in) :: system
    integer(i64), intent(out) :: positions(:)
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(tb_batch_get_positions(self%handle, TB_INTERLEAVED, int(system, i64), &
      size(positions, kind=i64), positions), stat, errmsg)
  end subroutine

  subroutine batch_analysis(self, analysis, stat, errmsg)
    class(tb_batch), intent(in) :: self
    type(tb_analysis), intent(out) :: analysis
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    analysis%size = c_sizeof(analysis)
    call finish(tb_batch_get_analysis(self%handle, analysis), stat, errmsg)
  end subroutine

  subroutine batch_report(self, report, stat, errmsg)
    class(tb_batch), intent(in) :: self
    type(tb_batch_report), intent(out) :: report
    integer, intent(out) :: stat
    character(*), intent(inout), optional :: errmsg
    report%size = c_sizeof(report)
    call finish(tb_batch_get_report(self%handle, report), stat, errmsg)
  end subroutine
end module
