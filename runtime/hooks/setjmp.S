// setjmp saves its caller's registers, so what stands in for it must leave no frame of its own.

#include "runtime/os/assembly.inc"

  .macro note_then name
  .hidden tickwood_\name
  begin_function tickwood_\name
#ifdef __x86_64__
  for_registers push, rdi, rsi, rax
  call tickwood_note_jump_target
  for_registers pop, rax, rsi, rdi
  jmp *\name@GOTPCREL(%rip)
#else
  stp x29, x30, [sp, #-32]!
  .cfi_def_cfa_offset 32
  .cfi_offset x29, -32
  .cfi_offset x30, -24
  stp x0, x1, [sp, #16]
  bl tickwood_note_jump_target
  ldp x0, x1, [sp, #16]
  ldp x29, x30, [sp], #32
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  b \name
#endif
  end_function tickwood_\name
  .endm

  note_then setjmp
  note_then _setjmp
  note_then __sigsetjmp
