; A function becomes the inline fast path, with calls that preserve registers for the rest.
; Running the passes again changes nothing.
; RUN: %opt -passes=tickwood-probe,tickwood-lower %s | FileCheck %s --implicit-check-not='{ memory(none)'
; RUN: sed s/x86_64-pc/aarch64-unknown/ %s | %opt -passes=tickwood-probe,tickwood-lower | FileCheck %s
; RUN: %opt -passes=tickwood-probe,tickwood-lower,tickwood-probe,tickwood-lower %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: [[RECORD:@tickwood.counted.[0-9A-F]+]] = weak_odr hidden constant {{.*}} section "tickwood_functions", {{.*}}comdat
; CHECK: @llvm.global_ctors = appending global [1 x {{.*}} @tickwood_load.v
; CHECK: [[DESCRIPTOR:@tickwood.descriptor]] = private global {{.*}} [[RECORD]]

; A function that claimed to touch no memory claims it no longer.
; CHECK-LABEL: define double @square(double %x) {{.*}}{
; CHECK:      [[CALLER:%.+]] = load volatile ptr
; CHECK-NEXT: load i32, ptr [[DESCRIPTOR]]
; CHECK:      [[HIT:%.+]] = icmp eq ptr {{%.+}}, [[CALLER]]
; CHECK-NEXT: br i1 [[HIT]]
; CHECK:      add i64 {{%.+}}, 1
; CHECK:      [[TIMED:%.+]] = call {{.*}}(ptr [[DESCRIPTOR]]{{(, ptr @tickwood_enter.relay)?}})
; CHECK:      [[TOKEN:%.+]] = phi ptr [ [[CALLER]], {{.*}} [ [[TIMED]],
; CHECK-NEXT: %product = fmul
; CHECK:      store volatile ptr [[TOKEN]]
; CHECK:      call {{.*}}(ptr [[TOKEN]]{{(, ptr @tickwood_exit.relay)?}})
; CHECK-NOT:  tickwood_e
; CHECK:      ret double %product
define double @square(double %x) memory(none) {
  %product = fmul double %x, %x
  ret double %product
}
