! A vectorised loop keeps the line of its statement, and has the vectoriser's width although it
! loads and stores wider vectors.

! REQUIRES: flang, x86_64
! RUN: %fresh && tickwood cc flang-new -O3 %s -o app && ./app
! RUN: tickwood report --format lines --subtree relax | FileCheck %s

! CHECK: vector_loop.f90:[[@LINE+4]], vectorised, 2 wide
subroutine relax(u, v, w, n)
  integer :: n, i
  real(8) :: u(5, n), v(n), w(n)
  do i = 1, n
    v(i) = u(2, i) / u(1, i)
    w(i) = (u(3, i) * u(3, i) + u(4, i) * u(5, i)) / u(1, i)
  end do
end subroutine

program main
  real(8) :: u(5, 1000), v(1000), w(1000)
  integer :: step
  u = 2
  do step = 1, 150000
    u(1, 1) = step
    call relax(u, v, w, size(v))
  end do
  print *, sum(v), sum(w)
end program
