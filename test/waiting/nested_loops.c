// A worksharing loop has its row however deeply regions nest.
// REQUIRES: llvm-19
// RUN: %fresh && tickwood cc clang -O2 -fopenmp %s -o app && ./app
// RUN: %paths --that "f('descend [for at line 9]')['calls'] == 20"

void descend(int levels) {
#pragma omp parallel num_threads(1)
  {
#pragma omp for
    for (int i = 0; i < 1; ++i)
      if (levels > 1)
        descend(levels - 1);
  }
}

int main(void) { descend(20); }
