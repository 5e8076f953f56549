// OpenMP's chunks and macros make nested loops of one statement. Its verdict is the innermost's.
// REQUIRES: native, (llvm-19 || conda)
// RUN: %fresh && tickwood cc clang -O2 -fopenmp %s -o app && env OMP_NUM_THREADS=1 ./app
// RUN: tickwood report --format lines | FileCheck %s

#define EACH_CELL(count)                                                                           \
  for (int row = 0; row < count; ++row)                                                            \
    for (int i = 0; i < count; ++i)

double cells[100][100], line[10000], sum;

__attribute__((noinline)) void step(int count) {
  // CHECK-DAG: statement.c:[[@LINE+1]], not vectorised: {{.*}}floating-point
  EACH_CELL(count) sum += cells[row][i];

  // CHECK-DAG: statement.c:[[@LINE+1]], not vectorised: {{.*}}floating-point
#pragma omp parallel for schedule(dynamic, 5000)
  for (int i = 1; i < count * count; ++i)
    line[i] = line[i - 1] + 1;

  // CHECK-DAG: statement.c:[[@LINE+1]], not vectorised: {{.*}}floating-point
#pragma omp parallel for schedule(static, 5000)
  for (int i = 1; i < count * count; ++i)
    line[i] = line[i - 1] + 2;
}

int main(int arguments, char **words) {
  for (int repeat = 0; repeat < 20000; ++repeat)
    step(99 + arguments);
}
