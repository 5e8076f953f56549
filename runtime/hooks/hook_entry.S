// tickwood_enter and tickwood_exit, in the conventions that common/abi/abi.h states. Each tries its quick
// hook with the general registers saved, and then its full hook with the vector registers saved too.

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

  .macro hook name, quick, traced, full
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
  endbr64
  for_registers push, rax, rdi
  mov %r11, %rdi
  cmpb $0, tickwood_traces_calls(%rip)
  jne 3f
  call \quick // It saves what else it uses, and the stack's alignment does not matter to it.
4:
  test %rax, %rax
  jz 2f
  .cfi_remember_state
1:
  mov %rax, %r11
  for_registers pop, rdi, rax
  ret
  .cfi_restore_state
2:
  for_registers push, rcx, rdx, rsi, r8, r9, r10
  mov %r11, %rdi
  lea \full(%rip), %rsi
  call call_saving_vectors
  for_registers pop, r10, r9, r8, rsi, rdx, rcx
  jmp 1b
3:
  call \traced
  jmp 4b
  .cfi_endproc
  .size \name, . - \name
  .endm

  .set CPUID_OSXSAVE, 1 << 27
  .set CPUID_XSAVE_LEAF, 0xd
  .set FXSAVE_SIZE, 512
// SSE, AVX and AVX-512: all that the C library's string functions use.
  .set VECTOR_STATE, 0xe6
  .set LAST_VECTOR_COMPONENT, 7
  .set AVX_STATE_SIZE, 832

// The bytes that the vector registers take; 0 until known.
  .lcomm vector_state_size, 8

  .type measure_vector_state, @function
measure_vector_state:
  .cfi_startproc
  mov %rbx, %r8
  mov $FXSAVE_SIZE, %r9d
  mov $1, %eax
  cpuid
  test $CPUID_OSXSAVE, %ecx
  jz 1f
  mov $CPUID_XSAVE_LEAF, %eax
  mov $LAST_VECTOR_COMPONENT, %ecx
  cpuid
  mov $AVX_STATE_SIZE, %r9d
  add %ebx, %eax
  cmovnz %eax, %r9d
1:
  mov %r9, vector_state_size(%rip)
  mov %r8, %rbx
  ret
  .cfi_endproc
  .size measure_vector_state, . - measure_vector_state

// Calls %rsi(%rdi). XSAVE also keeps the floating-point flags, and which registers were in use.
  .type call_saving_vectors, @function
call_saving_vectors:
  .cfi_startproc
  for_registers push, rbp
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  cmpq $0, vector_state_size(%rip)
  jne 1f
  call measure_vector_state
1:
  sub vector_state_size(%rip), %rsp
  and $-64, %rsp
  cmpq $FXSAVE_SIZE, vector_state_size(%rip)
  je 2f
  xor %edx, %edx
  .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
  mov %rdx, FXSAVE_SIZE + \offset(%rsp)
  .endr
  mov $VECTOR_STATE, %eax
  xsave (%rsp)
  call *%rsi
  mov %rax, %rsi
  xor %edx, %edx
  mov $VECTOR_STATE, %eax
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

  .macro hook name, quick, traced, full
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
  adrp x9, tickwood_traces_calls
  ldrb w9, [x9, #:lo12:tickwood_traces_calls]
  cbz w9, 3f
  bl \traced
  b 4f
3:
  bl \quick
4:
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

  hook tickwood_enter, tickwood_quick_enter, tickwood_traced_enter, tickwood_full_enter
  hook tickwood_exit, tickwood_quick_exit, tickwood_traced_exit, tickwood_full_exit

  .section .note.GNU-stack, "", %progbits
