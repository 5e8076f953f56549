// The filter chooses functions. A bad one stops the compile with its cause, and no crash dump.
// RUN: %fresh && echo 'include chosen' > good && printf '# rules\nexlude *\n' > bad
// RUN: env TICKWOOD_FILTER=good %emit-ir %s | FileCheck %s
// RUN: env TICKWOOD_FILTER=bad not %emit-ir %s 2>&1 | FileCheck %s --check-prefix=BAD \
// RUN:   --implicit-check-not=Stack --implicit-check-not=PLEASE
// RUN: env TICKWOOD_FILTER=absent not %emit-ir %s 2>&1 | FileCheck %s --check-prefix=ABSENT

// BAD: error: tickwood: bad:2: unknown rule 'exlude'
// ABSENT: error: tickwood: absent: cannot read the filter{{.*}}: No such file or directory

// CHECK-LABEL: define {{.*}} @chosen(
// CHECK: tickwood_enter
void chosen(void) {}

// CHECK-LABEL: define {{.*}} @other(
// CHECK-NEXT: ret void
void other(void) {}
