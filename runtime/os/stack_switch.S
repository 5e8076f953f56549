// tickwood_try_on_stack; see runtime_scope.h.

#include "runtime/os/assembly.inc"

  .hidden tickwood_try_on_stack

#ifdef __x86_64__

  .set CPUID_OSXSAVE, 1 << 27
  .set CPUID_XSAVE_LEAF, 0xd
  .set FXSAVE_SIZE, 512
// SSE, AVX and AVX-512: all that the C library's string functions use.
  .set VECTOR_STATE, 0xe6
  .set LAST_VECTOR_COMPONENT, 7
  .set AVX_STATE_SIZE, 832

// The bytes that the vector registers take; 0 until known.
  .lcomm vector_state_size, 8

  .text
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

// XSAVE also keeps which registers were in use.
  begin_function tickwood_try_on_stack
  for_registers push, rbp
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  test %rsi, %rsi
  cmovnz %rsi, %rsp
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
  call tickwood_try
  mov %rax, %rsi
  xor %edx, %edx
  mov $VECTOR_STATE, %eax
  xrstor (%rsp)
  mov %rsi, %rax
  jmp 3f
2:
  fxsave (%rsp)
  call tickwood_try
  fxrstor (%rsp)
3:
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
  end_function tickwood_try_on_stack

#else

  .macro for_vectors action
  for_pairs \action, sp, 0, 32, q8, q9, q10, q11, q12, q13, q14, q15, q16, q17, q18, q19, \
            q20, q21, q22, q23, q24, q25, q26, q27, q28, q29, q30, q31
  .endm

  .set VECTORS_SIZE, 384

  begin_function tickwood_try_on_stack
  stp x29, x30, [sp, #-16]!
  .cfi_def_cfa_offset 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov x29, sp
  .cfi_def_cfa_register x29
  cbz x1, 1f
  mov sp, x1
1:
  sub sp, sp, #VECTORS_SIZE
  for_vectors stp
  bl tickwood_try
  for_vectors ldp
  mov sp, x29
  .cfi_def_cfa_register sp
  ldp x29, x30, [sp], #16
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  end_function tickwood_try_on_stack

#endif
