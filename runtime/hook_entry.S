// tickwood_enter and tickwood_exit, in LLVM's preserve_all convention: each tries its quick hook
// with the general registers saved, and then its full hook with the vector registers saved too.

  .text

#ifdef __x86_64__

  .macro for_registers action, registers:vararg
  .irp register, \registers
  \action %\register
  .ifc \action, push
  .cfi_adjust_cfa_offset 8
  .else
  .cfi_adjust_cfa_offset -8
  .endif
  .endr
  .endm

  .macro hook name, quick, full
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  endbr64
  for_registers push, r10, r9, r8, rcx, rdx, rsi, rdi
  call \quick
  test %rax, %rax
  jz 2f
  .cfi_remember_state
1:
  for_registers pop, rdi, rsi, rdx, rcx, r8, r9, r10
  ret
  .cfi_restore_state
2:
  mov (%rsp), %rdi
  lea \full(%rip), %rsi
  call call_saving_vectors
  jmp 1b
  .cfi_endproc
  .size \name, . - \name
  .endm

// Calls %rsi(%rdi). The convention leaves AVX-512's additions to the caller. XSAVE also keeps the
// floating-point flags, and whether the upper halves were in use.
  .set XSAVE_SSE_AND_AVX, 6
  .set XSAVE_SIZE, 832
  .set XSAVE_HEADER, 512
  .set CPUID_OSXSAVE, 1 << 27
  .set UNKNOWN, 0
  .set PRESENT, 1
  .set ABSENT, 2
  .lcomm xsave_support, 4

  .type call_saving_vectors, @function
call_saving_vectors:
  .cfi_startproc
  for_registers push, rbp
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  sub $XSAVE_SIZE, %rsp
  and $-64, %rsp
  cmpl $UNKNOWN, xsave_support(%rip)
  jne 1f
  mov %rbx, %r8
  mov $1, %eax
  cpuid
  mov %r8, %rbx
  mov $ABSENT, %eax
  mov $PRESENT, %edx
  test $CPUID_OSXSAVE, %ecx
  cmovnz %edx, %eax
  mov %eax, xsave_support(%rip)
1:
  cmpl $PRESENT, xsave_support(%rip)
  jne 2f
  xor %edx, %edx
  .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
  mov %rdx, XSAVE_HEADER + \offset(%rsp)
  .endr
  mov $XSAVE_SSE_AND_AVX, %eax
  xsave (%rsp)
  call *%rsi
  mov %rax, %rsi
  xor %edx, %edx
  mov $XSAVE_SSE_AND_AVX, %eax
  xrstor (%rsp)
  mov %rsi, %rax
  jmp 3f
2:
  fxsave (%rsp)
  call *%rsi
  fxrstor (%rsp)
3:
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size call_saving_vectors, . - call_saving_vectors

#else

// Moves pairs of registers to or from the stack, from `offset` on.
  .macro for_pairs action, offset, step, first, second, rest:vararg
  \action \first, \second, [sp, #\offset]
  .ifnb \rest
  for_pairs \action, (\offset + \step), \step, \rest
  .endif
  .endm

  .macro for_general action
  for_pairs \action, 16, 16, x9, x10, x11, x12, x13, x14, x15, x0
  .endm

  .macro for_vectors action
  for_pairs \action, 96, 32, q8, q9, q10, q11, q12, q13, q14, q15, q16, q17, q18, q19, \
            q20, q21, q22, q23, q24, q25, q26, q27, q28, q29, q30, q31
  .endm

  .set ARGUMENT, 72
  .set FLOAT_FLAGS, 80
  .set FRAME_SIZE, 480

  .macro hook name, quick, full
  .globl \name
  .type \name, %function
  // Makes the dynamic linker bind it at once, since the lazy binder preserves too little.
  .variant_pcs \name
  .p2align 4
\name:
  .cfi_startproc
  hint #34 // bti c
  stp x29, x30, [sp, #-FRAME_SIZE]!
  .cfi_def_cfa_offset FRAME_SIZE
  .cfi_offset x29, -FRAME_SIZE
  .cfi_offset x30, 8 - FRAME_SIZE
  mov x29, sp
  for_general stp
  bl \quick
  cbnz x0, 1f
  for_vectors stp
  mrs x9, fpsr
  str x9, [sp, #FLOAT_FLAGS]
  ldr x0, [sp, #ARGUMENT]
  bl \full
  ldr x9, [sp, #FLOAT_FLAGS]
  msr fpsr, x9
  for_vectors ldp
1:
  str x0, [sp, #ARGUMENT]
  for_general ldp
  ldp x29, x30, [sp], #FRAME_SIZE
  .cfi_def_cfa_offset 0
  ret
  .cfi_endproc
  .size \name, . - \name
  .endm

#endif

  hook tickwood_enter, tickwood_quick_enter, tickwood_full_enter
  hook tickwood_exit, tickwood_quick_exit, tickwood_full_exit

  .section .note.GNU-stack, "", %progbits
