// The hooks, in the conventions that common/abi/abi.h states. An entry or exit first tries its quick
// form, which saves only what it uses. All then go on to quick_hooks.cpp with the general registers
// saved, the argument first and an address in the calling body second.

#include "runtime/os/assembly.inc"

#ifdef __x86_64__

  .macro hook name, warm, quick, traced
  begin_function \name
  for_registers push, rax, rdi
  .ifnb \quick
  mov %r11, %rdi
  cmpb $0, tickwood_traces_calls(%rip)
  jne 3f
  call \quick // The stack's alignment does not matter to it.
4:
  test %rax, %rax
  jz 2f
  .else
  jmp 2f
  .endif
1:
  mov %rax, %r11
  for_registers pop, rdi, rax
  ret
  // Clang's assembler does not follow .cfi_restore_state when it adjusts the offset.
  .cfi_def_cfa_offset 24
2:
  for_registers push, rcx, rdx, rsi, r8, r9, r10, rbp
  .cfi_offset %rbp, -80
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  and $-16, %rsp
  mov %r11, %rdi
  mov 72(%rbp), %rsi
  call \warm
  leave
  .cfi_def_cfa %rsp, 72
  .cfi_restore %rbp
  for_registers pop, r10, r9, r8, rsi, rdx, rcx
  jmp 1b
  .ifnb \quick
3:
  call \traced
  jmp 4b
  .endif
  end_function \name
  .endm

#else

  .macro for_general action
  for_pairs \action, sp, 16, 16, x9, x10, x11, x12, x13, x14, x15, x0
  .endm

  .set ARGUMENT, 72
  .set FRAME_SIZE, 80

  .macro hook name, warm, quick, traced
  // Makes the dynamic linker bind it at once, since the lazy binder preserves too little.
  .variant_pcs \name
  begin_function \name
  stp x29, x30, [sp, #-FRAME_SIZE]!
  .cfi_def_cfa_offset FRAME_SIZE
  .cfi_offset x29, -FRAME_SIZE
  .cfi_offset x30, 8 - FRAME_SIZE
  mov x29, sp
  for_general stp
  .ifnb \quick
  adrp x9, tickwood_traces_calls
  ldrb w9, [x9, #:lo12:tickwood_traces_calls]
  cbz w9, 3f
  bl \traced
  b 4f
3:
  bl \quick
4:
  cbnz x0, 1f
  .endif
  ldr x0, [sp, #ARGUMENT]
  ldr x1, [sp, #8]
  bl \warm
1:
  str x0, [sp, #ARGUMENT]
  for_general ldp
  ldp x29, x30, [sp], #FRAME_SIZE
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  end_function \name
  .endm

#endif

  hook tickwood_enter, tickwood_warm_enter, tickwood_quick_enter, tickwood_traced_enter
  hook tickwood_exit, tickwood_warm_exit, tickwood_quick_exit, tickwood_traced_exit
  hook tickwood_enter_copy, tickwood_warm_enter_copy
  hook tickwood_leave_copy, tickwood_warm_leave_copy
  hook tickwood_exit_if_in_cycle, tickwood_warm_exit_if_in_cycle
