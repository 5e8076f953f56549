// Bad variables get a warning that names them, and a run always leaves its profile somewhere.
// RUN: %fresh && tickwood cc clang -O2 %s -o app

// RUN: env TICKWOOD_TIMMING=exact TICKWOOD_TIMING=fast TICKWOOD_SUMMARY=none ./app 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BAD
// BAD-DAG: warning: ignoring the unknown variable TICKWOOD_TIMMING
// BAD-DAG: warning: ignoring TICKWOOD_TIMING=fast; expected adaptive, exact or off

// The default name never overwrites.
// RUN: ./app 2>/dev/null && test $(ls app.*.tickwood | wc -l) = 2 && rm *.tickwood

// RUN: env TICKWOOD_OUTPUT=missing/out.tickwood ./app 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// UNWRITABLE: warning: cannot write {{.*}}missing/out.tickwood: No such file or directory; using
// UNWRITABLE: program runs
// UNWRITABLE: Profile: {{.*}}/app.{{[0-9]+}}.tickwood
// RUN: %paths | grep -x 'main 1'

// Paths are taken from where the program started, although it changes directory.
// RUN: env SLURM_JOB_ID=42 TICKWOOD_OUTPUT='%%e-%%j-%%r.prof' TICKWOOD_SUMMARY=sum.txt ./app
// RUN: %paths app-42-0.prof | grep -x 'main 1' && grep 'Call tree' sum.txt
// RUN: mkdir out && env TICKWOOD_OUTPUT=out TICKWOOD_SUMMARY=stdout ./app | grep "Profile: .*/out/app"

// A link and a device stay what they are.
// RUN: ln -s app-42-0.prof link && env TICKWOOD_OUTPUT=link ./app && test -L link
// RUN: mkfifo pipe && (cat pipe > copy & env TICKWOOD_OUTPUT=pipe ./app && wait) && test -p pipe
// RUN: %paths copy | grep -x 'main 1'

#include <stdio.h>
#include <unistd.h>

int main(void) {
  fputs("program runs\n", stderr);
  return chdir("/");
}
