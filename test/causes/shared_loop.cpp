// Kernels that one loop of a library runs are each vectorised or not, for a reason of their own.
// REQUIRES: native
// RUN: %fresh && tickwood cc clang++ -O2 %s -o app && ./app
// RUN: tickwood report --format lines | FileCheck %s

template <int Depth, class Body> void forEach(int count, Body body, int outer = 0) {
  for (int i = 0; i < count; ++i)
    if constexpr (Depth > 1)
      forEach<Depth - 1>(count, body, i);
    else
      body(outer, i);
}

template <class Body> [[gnu::noinline]] void forRow(int count, Body body, int row) {
  for (int i = 0; i < count; ++i)
    body(row, i);
}

template <class Body> void forRows(int count, Body body) {
  for (int row = 0; row < count; ++row)
    forRow(count, body, row);
}

double from[100][100], to[100][100], sum;

[[gnu::noinline]] void step(int count) {
  // CHECK-DAG: shared_loop.cpp:[[@LINE+1]], vectorised
  forEach<2>(count, [](int row, int i) { to[row][i] = from[row][i] / 3; });
  // CHECK-DAG: shared_loop.cpp:[[@LINE+1]], not vectorised: {{.*}}floating-point
  forEach<2>(count, [](int row, int i) { sum += to[row][i]; });
  // Also where the library's inner layer stays a call.
  // CHECK-DAG: shared_loop.cpp:[[@LINE+1]], vectorised
  forRows(count, [](int row, int i) { from[row][i] = to[row][i] / 7; });
}

int main(int arguments, char **) {
  for (int repeat = 0; repeat < 20000; ++repeat)
    step(99 + arguments);
}
