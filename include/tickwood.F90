! Tickwood's optional API for Fortran; tickwood.h describes each procedure. Trailing blanks in names
! are ignored. Compile this file with TICKWOOD_DISABLE for a module that does nothing and needs no
! library.

#ifdef TICKWOOD_DISABLE
#define BINDING(symbol)
#else
#define BINDING(symbol) bind(c, name=symbol)
#endif

module tickwood
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_long_long
  implicit none
  private :: c_char, c_double, c_long_long

  type, bind(c) :: tickwood_event
    integer(c_long_long) :: calls = 0
    real(c_double) :: seconds = 0, self_seconds = 0, flops = 0
    integer(c_long_long) :: messages = 0, bytes = 0, reductions = 0
  end type

#ifdef TICKWOOD_DISABLE
contains
#define IMPORT
#else
  interface
#define IMPORT import
#endif

    subroutine tickwood_region_begin(name) BINDING("tickwood_fortran_region_begin")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
    end subroutine

    subroutine tickwood_region_end(name) BINDING("tickwood_fortran_region_end")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
    end subroutine

    subroutine tickwood_stage_push(name) BINDING("tickwood_fortran_stage_push")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
    end subroutine

    subroutine tickwood_stage_pop() BINDING("tickwood_stage_pop")
    end subroutine

    subroutine tickwood_pause() BINDING("tickwood_pause")
    end subroutine

    subroutine tickwood_resume() BINDING("tickwood_resume")
    end subroutine

    subroutine tickwood_event_set_active(name, active) BINDING("tickwood_fortran_event_set_active")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
      logical, intent(in) :: active
    end subroutine

    subroutine tickwood_class_set_active(name, active) BINDING("tickwood_fortran_class_set_active")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
      logical, intent(in) :: active
    end subroutine

    subroutine tickwood_log_flops(flops) BINDING("tickwood_log_flops")
      IMPORT
      real(c_double), value :: flops
    end subroutine

    subroutine tickwood_event_query(name, event) BINDING("tickwood_fortran_event_query")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: name
      type(tickwood_event), intent(out) :: event
    end subroutine

    ! A blank path prints the summary.
    subroutine tickwood_write_report(path) BINDING("tickwood_fortran_write_report")
      IMPORT
      character(len=*, kind=c_char), intent(in) :: path
    end subroutine

#ifndef TICKWOOD_DISABLE
  end interface
#endif
end module
