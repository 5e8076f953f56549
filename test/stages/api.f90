! The Fortran module, and its form that does nothing.
! REQUIRES: flang
! RUN: %fresh && tickwood cc flang-new -O2 %s -o app && ./app | grep -x 'calls: 3'
! RUN: %paths | FileCheck %s --match-full-lines
! RUN: flang-new -DTICKWOOD_DISABLE %prefix/include/tickwood.F90 %s -o plain && ./plain | grep -x 'calls: 0'

! CHECK:      {{.*}}/Solve 1
! CHECK-NEXT: {{.*}}/Solve/step 3
! CHECK-NEXT: end

program demo
  use tickwood
  character(len=20) :: padded = "step"
  type(tickwood_event) :: event

  call tickwood_stage_push("Solve")
  do i = 1, 4
    call tickwood_event_set_active("step", i /= 2)
    call tickwood_region_begin(padded)
    call tickwood_log_flops(2d0)
    call tickwood_region_end("step")
  end do
  call tickwood_stage_pop()
  call tickwood_event_query("step", event)
  print '(a, i0)', "calls: ", event%calls
end program
