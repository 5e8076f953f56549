// The subcommands that read profiles, from the command line, and what opens their files.

// RUN: %fresh && echo 'stage Setup = setup' > app.filter
// RUN: tickwood cc --filter app.filter clang++ -O2 -I%utils %s -o app
// RUN: env TICKWOOD_OUTPUT=a.tickwood ./app 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: env TICKWOOD_OUTPUT=b.tickwood ./app slow 2>/dev/null
// SUMMARY: Stages
// SUMMARY: 1 Setup
// SUMMARY: Profile: {{.*}}a.tickwood

// RUN: tickwood report --stage Setup a.tickwood --names full | FileCheck %s --check-prefix=STAGE
// RUN: not tickwood report --rank 3 a.tickwood 2>&1 | FileCheck %s --check-prefix=RANK
// STAGE: Only stage Setup.
// STAGE-NOT: main
// STAGE: operator<(Key, Key)
// RANK: the profile has no rank 3

// RUN: tickwood report a.tickwood -f xml --threshold 0 -o a.xml
// RUN: xsltproc %prefix/share/tickwood/tickwood.xsl a.xml | FileCheck %s --check-prefix=XML
// XML: <span class="name">operator&lt;</span>

// RUN: tickwood report a.tickwood -f pprof | gunzip | grep -a nanoseconds
// RUN: tickwood report a.tickwood -f hatchet | %python -m json.tool | grep '"label": "operator<"'
// RUN: tickwood report a.tickwood -f csv --by path | grep '^"operator<",1,.*,3$'

// RUN: tickwood diff a.tickwood a.tickwood --fail-above 0 | grep 'No function changed'
// RUN: tickwood diff b.tickwood a.tickwood --fail-above 1000%%
// RUN: (tickwood diff a.tickwood b.tickwood --fail-above 10; echo "status $?") | FileCheck %s --check-prefix=DIFF
// DIFF: new {{.*}} extra
// DIFF: main > extra
// DIFF: status 1

// A failed report leaves the old one, and a merge may replace its input.
// RUN: cp a.xml old.xml && not tickwood report a.tickwood --stage None -o a.xml && cmp a.xml old.xml
// RUN: echo kept > log && sh -c 'tickwood suggest a.tickwood -o /dev/stdout >> log' && grep kept log
// RUN: tickwood merge a.tickwood b.tickwood b.tickwood -o a.tickwood
// RUN: %paths a.tickwood --that "f('main')['calls'] == 2 and f('extra')['calls'] == 1"

// RUN: bash -c 'source %S/../../tools/completion.bash; try() { COMP_WORDS=(tickwood "$@"); COMP_CWORD=$#; _tickwood; echo "${COMPREPLY[*]}."; }; try su; try sc; try scale --format j; try report --format ma; try diff --fa; try report ""' | FileCheck %s --check-prefix=COMPLETE --match-full-lines
// COMPLETE: suggest.
// COMPLETE-NEXT: scale scan.
// COMPLETE-NEXT: json.
// COMPLETE-NEXT: mathematica.
// COMPLETE-NEXT: --fail-above.
// COMPLETE-NEXT: .

#include "support.h"

struct Key {};

KEEP void operator<(Key, Key) { SLEEP(0.01); }
KEEP void setup() { (void)(Key() < Key()); WORK(); }
KEEP void extra() { SLEEP(0.5); }

int main(int argc, char **) {
  setup();
  if (argc > 1)
    extra();
}
