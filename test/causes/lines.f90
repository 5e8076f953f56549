! Fortran's loops and lines, with their text.

! REQUIRES: flang
! RUN: %fresh && tickwood cc flang-new -O2 %s -o app && ./app
! RUN: tickwood report --format lines --subtree recur | FileCheck %s

! CHECK: Loop, not vectorised
! CHECK-NEXT: [[@LINE+5]] | do i = 2, n
! CHECK-NEXT: [[@LINE+5]] | a(i) = 1 + 1 / a(i - 1)
subroutine recur(a, n)
  integer :: n, i
  real(8) :: a(n)
  do i = 2, n
    a(i) = 1 + 1 / a(i - 1)
  end do
end subroutine

program main
  real(8) :: a(10000)
  integer :: step
  do step = 1, 3000
    a(1) = step
    call recur(a, size(a))
  end do
  print *, sum(a)
end program
