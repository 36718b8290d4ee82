module checks
  use, intrinsic :: iso_c_binding, only: c_size_t
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use turnbuckle
  implicit none

  ! | 4 1 0 |
  ! | 2 5 1 |  sends `answer` to `load`, and its transpose sends it to `transposed_load`.
  ! | 0 3 6 |
  integer, parameter :: rows(7) = [1, 1, 2, 2, 2, 3, 3], columns(7) = [1, 2, 1, 2, 3, 2, 3]
  real(dp), parameter :: values(7) = [4, 1, 2, 5, 1, 3, 6], answer(3) = [1, 2, 3]
  real(dp), parameter :: load(3) = [6, 15, 24], transposed_load(3) = [8, 20, 20]

  integer :: failures = 0, stat
  character(300) :: message

  interface
    integer(c_size_t) function allocation_count() bind(c)
      import
    end function
  end interface

contains

  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    if (holds) return
    failures = failures + 1
    print '("FAILED: ", a, " (stat ", i0, ", ", a, ")")', what, stat, trim(message)
  end subroutine

  subroutine expect_near(what, actual, expected)
    character(*), intent(in) :: what
    real(dp), intent(in) :: actual(:), expected(:)
    call expect(what, stat == TB_OK .and. all(abs(actual - expected) < 1e-13_dp))
  end subroutine

  subroutine expect_failure(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text
    call expect(text, stat == status .and. index(message, text) > 0)
    message = ''
  end subroutine
end module
