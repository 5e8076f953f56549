// Steady heat flow through a square plate of composite material: -div(k grad u) = 1, with u = 0
// around the edge. Finite volumes, a strip of rows for each rank, and conjugate gradients.
//
// The fibres have settled towards the bottom of the plate. Cells that a fibre's surface crosses are
// costly to integrate, so equal strips are not equal work.
//
// usage: mpiexec -n 4 ./heat [CELLS_PER_SIDE]

#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

struct Square {
  double x, y; ///< Of the centre.
  double side;
};

class Material {
public:
  explicit Material(int fibreCount) {
    std::mt19937 random;
    const auto uniform = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
    for (int fibre = 0; fibre < fibreCount; ++fibre)
      fibres.push_back({uniform(), 1 - 0.6 * uniform() * uniform()});
  }

  /// The mean over `square`, which is split wherever a fibre's surface may cross it.
  double conductivity(Square square, int splitsLeft = 6) const {
    const double distance = distanceToFibre(square.x, square.y);
    if (splitsLeft == 0 || std::abs(distance) > square.side * std::sqrt(0.5))
      return distance < 0 ? fibreConductivity : 1;
    double sum = 0;
    for (const double dx : {-square.side / 4, square.side / 4})
      for (const double dy : {-square.side / 4, square.side / 4})
        sum += conductivity({square.x + dx, square.y + dy, square.side / 2}, splitsLeft - 1);
    return sum / 4;
  }

private:
  struct Fibre {
    double x, y;
  };
  static constexpr double fibreRadius = 0.012;
  static constexpr double fibreConductivity = 5;

  /// Negative inside a fibre.
  double distanceToFibre(double x, double y) const {
    double nearest = 2;
    for (const Fibre &fibre : fibres)
      nearest = std::min(nearest, (x - fibre.x) * (x - fibre.x) + (y - fibre.y) * (y - fibre.y));
    return std::sqrt(nearest) - fibreRadius;
  }

  std::vector<Fibre> fibres;
};

/// A value for each cell of a strip, and for a border of one cell around it.
using Field = std::vector<double>;

/// This rank's rows of the plate.
struct Strip {
  explicit Strip(int cellsPerSide) : columns(cellsPerSide), stride(cellsPerSide + 2) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    firstRow = columns * rank / ranks;
    rows = columns * (rank + 1) / ranks - firstRow;
  }

  Field zeros() const { return Field(static_cast<std::size_t>(rows + 2) * stride); }
  int at(int row, int column) const { return (row + 1) * stride + column + 1; }

  /// Fills the border rows of `field` from the neighbouring ranks.
  void exchangeHalo(Field &field) const {
    const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(&field[at(0, 0)], columns, MPI_DOUBLE, above, 0, &field[at(rows, 0)], columns,
                 MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&field[at(rows - 1, 0)], columns, MPI_DOUBLE, below, 0, &field[at(-1, 0)], columns,
                 MPI_DOUBLE, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  int columns, stride;
  int rank = 0, ranks = 0, firstRow = 0, rows = 0;
};

/// The five-point matrix.
class Diffusion {
public:
  Diffusion(const Strip &strip, const Material &material)
      : strip(strip), west(strip.zeros()), north(strip.zeros()) {
    const Field conductivity = integrateCells(material);
    const auto inSeries = [](double a, double b) { return 2 * a * b / (a + b); };
    for (int cell = strip.at(0, 0); cell <= strip.at(strip.rows, strip.columns); ++cell) {
      west[cell] = inSeries(conductivity[cell], conductivity[cell - 1]);
      north[cell] = inSeries(conductivity[cell], conductivity[cell - strip.stride]);
    }
  }

  void apply(Field &u, Field &flux) const {
    strip.exchangeHalo(u);
    const int down = strip.stride;
    for (int row = 0; row < strip.rows; ++row)
      for (int cell = strip.at(row, 0), end = cell + strip.columns; cell < end; ++cell)
        flux[cell] = west[cell] * (u[cell] - u[cell - 1]) +
                     west[cell + 1] * (u[cell] - u[cell + 1]) +
                     north[cell] * (u[cell] - u[cell - down]) +
                     north[cell + down] * (u[cell] - u[cell + down]);
  }

private:
  Field integrateCells(const Material &material) const {
    const double side = 1.0 / strip.columns;
    Field conductivity = strip.zeros();
    for (int row = -1; row <= strip.rows; ++row)
      for (int column = -1; column <= strip.columns; ++column)
        conductivity[strip.at(row, column)] = material.conductivity(
            {(column + 0.5) * side, (strip.firstRow + row + 0.5) * side, side});
    return conductivity;
  }

  Strip strip;
  Field west, north; ///< The conductance through these faces of each cell.
};

/// One of the two must be zero on the border, or neighbours' rows would count twice.
double dot(const Field &a, const Field &b) {
  double sum = 0;
  for (std::size_t cell = 0; cell < a.size(); ++cell)
    sum += a[cell] * b[cell];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

/// y = a x + b y
void combine(double a, const Field &x, double b, Field &y) {
  for (std::size_t cell = 0; cell < x.size(); ++cell)
    y[cell] = a * x[cell] + b * y[cell];
}

/// Solves `matrix u = source` from u = 0, and returns the number of iterations.
int conjugateGradients(const Diffusion &matrix, const Field &source, Field &u) {
  constexpr double tolerance = 1e-6;
  Field residual = source;
  Field direction = source;
  Field flux(source.size());
  double squaredNorm = dot(residual, residual);
  const double goal = squaredNorm * tolerance * tolerance;
  int iterations = 0;
  for (; squaredNorm > goal; ++iterations) {
    matrix.apply(direction, flux);
    const double step = squaredNorm / dot(direction, flux);
    combine(step, direction, 1, u);
    combine(-step, flux, 1, residual);
    const double previous = squaredNorm;
    squaredNorm = dot(residual, residual);
    combine(1, residual, squaredNorm / previous, direction);
  }
  return iterations;
}

Field uniformSource(const Strip &strip) {
  Field source = strip.zeros();
  for (int row = 0; row < strip.rows; ++row)
    std::fill_n(&source[strip.at(row, 0)], strip.columns, 1.0 / strip.columns / strip.columns);
  return source;
}

void simulate(const Strip &strip) {
  const Diffusion matrix(strip, Material(400));
  const Field source = uniformSource(strip);
  Field temperature = strip.zeros();
  const int iterations = conjugateGradients(matrix, source, temperature);
  const double mean = dot(source, temperature);
  if (strip.rank == 0)
    std::printf("%d x %d cells, %d iterations, mean temperature %.6f\n", strip.columns,
                strip.columns, iterations, mean);
}

int main(int argc, char **argv) {
  constexpr int largestSide = 10000;
  MPI_Init(&argc, &argv);
  const Strip strip(argc > 1 ? std::atoi(argv[1]) : 320);
  const bool fits = strip.columns >= strip.ranks && strip.columns <= largestSide;
  if (fits)
    simulate(strip);
  else if (strip.rank == 0)
    std::fprintf(stderr, "heat: cells per side must be from %d to %d\n", strip.ranks, largestSide);
  MPI_Finalize();
  return fits ? EXIT_SUCCESS : EXIT_FAILURE;
}
