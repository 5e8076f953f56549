! Hooks do not come between a product and the sum that it is fused with, so results keep their bits.
! REQUIRES: flang, avx2
! RUN: %fresh && flang-new -O2 -march=haswell %s -o plain && tickwood cc flang-new -O2 -march=haswell %s -o app
! RUN: ./plain > expected && ./app | diff expected -

module kernels
contains
  real(8) function scaled(x, steps)
    real(8) :: x
    integer :: steps, i
    scaled = x
    do i = 1, steps
      scaled = sqrt(scaled + 1d0)
    end do
    scaled = scaled * x
  end function
end module

program bits
  use kernels
  integer(8) :: digest = 0
  do i = 1, 1000
    digest = ieor(ishftc(digest, 1), transfer(scaled(sin(dble(i)), mod(i, 5) + 1) + cos(dble(i)), digest))
  end do
  print '(z16)', digest
end program
