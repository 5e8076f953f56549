// Dot products of the length given, which stay in the cache.

#include <cstdio>
#include <string>
#include <vector>

[[gnu::noinline]] double dot(const std::vector<double> &x, const std::vector<double> &y) {
  double sum = 0;
  for (std::size_t index = 0; index < x.size(); ++index)
    sum += x[index] * y[index];
  return sum;
}

int main(int /*argc*/, char **argv) {
  const std::size_t length = std::stoul(argv[1]);
  std::vector<double> x(length, 1);
  const std::vector<double> y(length, 2);
  double sum = 0;
  for (std::size_t round = 0; round < 1'000'000'000 / length; ++round) {
    x[round % 2 == 0 ? 0 : length - 1] = 1;
    sum += dot(x, y);
  }
  std::printf("%f\n", sum);
}
