; An exception closes the frame, also where it passes a landing pad that only catches.
; RUN: %opt -passes=tickwood-probe,tickwood-lower %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

@type = external constant ptr
declare void @mayThrow()
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: define void @plainCall()
; CHECK-SAME: personality ptr @__gcc_personality_v0
; CHECK:      [[TOKEN:%tickwood.token]] = phi
; CHECK-NEXT: invoke void @mayThrow()
; CHECK:      store volatile ptr [[TOKEN]]
; CHECK:      ret void
; CHECK:      landingpad
; CHECK-NEXT:   cleanup
; CHECK-NEXT: (ptr [[TOKEN]], ptr @tickwood_exit.relay)
; CHECK-NEXT: resume
define void @plainCall() {
  call void @mayThrow()
  ret void
}

; CHECK-LABEL: define void @catchOnly()
; CHECK:      landingpad
; CHECK-NEXT:   cleanup
; CHECK-NEXT:   catch ptr @type
; CHECK-NEXT: tickwood_exit
define void @catchOnly() personality ptr @__gxx_personality_v0 {
  invoke void @mayThrow() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } catch ptr @type
  resume { ptr, i32 } %exception
}

; CHECK-LABEL: define void @callsQuietFunction()
; CHECK-NOT: landingpad
; CHECK:     ret void
define void @callsQuietFunction() {
  call void @quiet()
  ret void
}

define linkonce_odr void @quiet() nounwind {
  ret void
}
