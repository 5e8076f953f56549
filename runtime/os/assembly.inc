// What the runtime's assembly files share. Every instruction has right unwinding information, since
// a signal handler or an asynchronous cancellation may unwind from any of them.

  .macro begin_function name
  .text
  .globl \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
#ifdef __x86_64__
  endbr64
#else
  hint #34 // bti c
#endif
  .endm

  .macro end_function name
  .cfi_endproc
  .size \name, . - \name
  .endm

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
#else
// Moves pairs of registers to or from memory, from `offset` on.
  .macro for_pairs action, base, offset, step, first, second, rest:vararg
  \action \first, \second, [\base, #\offset]
  .ifnb \rest
  for_pairs \action, \base, (\offset + \step), \step, \rest
  .endif
  .endm
#endif

// One object without this note would turn off CET or BTI for the whole library.
  .section .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5 // The sizes of the name and the property, and NT_GNU_PROPERTY_TYPE_0.
  .asciz "GNU"
#ifdef __x86_64__
  .long 0xc0000002, 4, 3, 0 // GNU_PROPERTY_X86_FEATURE_1_AND: IBT and SHSTK.
#else
  .long 0xc0000000, 4, 3, 0 // GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC.
#endif

  .section .note.GNU-stack, "", %progbits
