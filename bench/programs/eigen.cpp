// Expression templates: small fixed-size vectors, array expressions and a matrix product.

#include <eigen3/Eigen/Core>

#include <cmath>
#include <cstdio>

namespace {

double orbit(int bodies, int steps) {
  Eigen::Matrix3Xd position = Eigen::Matrix3Xd::Random(3, bodies);
  Eigen::Matrix3Xd velocity = Eigen::Matrix3Xd::Zero(3, bodies);
  for (int step = 0; step < steps; ++step) {
    for (int body = 0; body < bodies; ++body)
      for (int other = 0; other < bodies; ++other) {
        const Eigen::Vector3d offset = position.col(other) - position.col(body);
        const double squared = offset.squaredNorm() + 0.01;
        velocity.col(body) += 1e-4 * offset / (squared * std::sqrt(squared));
      }
    position += 1e-2 * velocity;
  }
  return velocity.squaredNorm();
}

double smooth(int side, int steps) {
  Eigen::ArrayXXd field = Eigen::ArrayXXd::Random(side, side);
  Eigen::ArrayXXd next = field;
  const int inner = side - 2;
  for (int step = 0; step < steps; ++step) {
    next.block(1, 1, inner, inner) =
        0.25 * (field.block(0, 1, inner, inner) + field.block(2, 1, inner, inner) +
                field.block(1, 0, inner, inner) + field.block(1, 2, inner, inner));
    field.swap(next);
  }
  return field.square().sum();
}

double powerIteration(int side, int steps) {
  const Eigen::MatrixXd matrix = Eigen::MatrixXd::Random(side, side);
  Eigen::MatrixXd power = matrix;
  for (int step = 0; step < steps; ++step) {
    power = power * matrix;
    power /= power.norm();
  }
  return power.trace();
}

} // namespace

int main() {
  std::printf("%.6g\n", orbit(400, 600));
  std::printf("%.6g\n", smooth(200, 12000));
  std::printf("%.6g\n", powerIteration(200, 200));
}
