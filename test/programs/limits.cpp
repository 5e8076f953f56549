// At the cap on call paths, new ones fold into a visible row, with exact counts and no time lost.
// A name may take 500 kB, and the locale changes no number.
// RUN: %check-program %s --cases cap --env TICKWOOD_MAX_PATHS=3 \
// RUN:   --that "f('main')['total'] >= f('nap')['total'] >= 0.02"
// RUN: %fresh && %python -c 'print("#define LONG_NAME " + "long" * 125000)' > name.h
// RUN: tickwood cc clang++ -O2 -I%utils -include name.h %s -o app
// RUN: ./app name 2> summary && test $(wc -c < summary) -lt 5000
// RUN: %paths --that "max(map(len, functions)) >= 500000" > /dev/null
// RUN: localedef -i de_DE -f ISO-8859-1 ./de && env LOCPATH=. LC_ALL=de ./app locale 2>&1 | FileCheck %s --check-prefix=LOCALE
// RUN: env LOCPATH=. LC_ALL=de %paths --that "f('nap')['total'] >= 0.02"

#include "support.h"
#include <locale.h>

KEEP void leaf() { WORK(); }
KEEP void nap() { SLEEP(0.02); }

template <int Number> KEEP void branch() {
  for (int i = 0; i < 10000; ++i)
    leaf();
  if (Number == 3)
    nap();
}

#ifndef LONG_NAME
#define LONG_NAME shortName
#endif
KEEP void LONG_NAME() { nap(); }

int main(int, char **argv) {
  if (IS_CASE("cap")) {
    branch<1>();
    branch<2>();
    branch<3>();
  }
  if (IS_CASE("name"))
    LONG_NAME();
  // LOCALE-DAG: 0,5
  // LOCALE-DAG: 100.0 {{.*}} main
  if (IS_CASE("locale") && setlocale(LC_ALL, "") != nullptr) {
    printf("%.1f\n", 0.5);
    nap();
  }
}

// CAP:      profile
// CAP-NEXT: main 1
// CAP-NEXT: main/[paths past the cap] 0
// CAP-NEXT: main/[paths past the cap]/branch<2> 1
// CAP-NEXT: main/[paths past the cap]/branch<3> 1
// CAP-NEXT: main/[paths past the cap]/leaf 20000
// CAP-NEXT: main/[paths past the cap]/nap 1
// CAP-NEXT: main/branch<1> 1
// CAP-NEXT: main/branch<1>/leaf 10000
// CAP-NEXT: end
