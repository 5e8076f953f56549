// Per-cell lambdas handed to a looping template, as simulation frameworks are written.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int side = 48;

struct Field {
  std::vector<float> cells = std::vector<float>(std::size_t{side} * side * side);

  float &operator()(int i, int j, int k) { return cells[(((k * side) + j) * side) + i]; }
};

template <typename Body> void forInnerCells(const Body &body) {
  for (int k = 2; k < side - 2; ++k)
    for (int j = 2; j < side - 2; ++j)
#pragma clang loop vectorize(assume_safety)
      for (int i = 2; i < side - 2; ++i)
        body(i, j, k);
}

float limitedSlope(float left, float centre, float right) {
  const float below = centre - left;
  const float above = right - centre;
  return below * above > 0 ? std::copysign(std::min(std::abs(below), std::abs(above)), below) : 0;
}

void advect(Field &from, Field &to) {
  forInnerCells([&](int i, int j, int k) {
    const auto outflow = [&](int di, int dj, int dk) {
      const float far = from(i - (2 * di), j - (2 * dj), k - (2 * dk));
      const float near = from(i - di, j - dj, k - dk);
      const float here = from(i, j, k);
      const float next = from(i + di, j + dj, k + dk);
      return here - near +
             (0.4F * (limitedSlope(near, here, next) - limitedSlope(far, near, here)));
    };
    to(i, j, k) = from(i, j, k) - (0.1F * (outflow(1, 0, 0) + outflow(0, 1, 0) + outflow(0, 0, 1)));
  });
}

void diffuse(Field &from, Field &to) {
  forInnerCells([&](int i, int j, int k) {
    to(i, j, k) = 0.01F + (0.39F * from(i, j, k)) +
                  (0.1F * (from(i - 1, j, k) + from(i + 1, j, k) + from(i, j - 1, k) +
                           from(i, j + 1, k) + from(i, j, k - 1) + from(i, j, k + 1)));
  });
}

} // namespace

int main() {
  Field field;
  Field scratch;
  for (int step = 0; step < 3000; ++step) {
    advect(field, scratch);
    diffuse(scratch, field);
  }
  std::printf("%.6g\n", field(side / 2, side / 2, side / 2));
}
