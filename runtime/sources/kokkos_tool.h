#pragma once

namespace tickwood::runtime {

/// If the program holds Kokkos, gives rows to its kernels, regions, deep copies and fences.
void attachToKokkos();

} // namespace tickwood::runtime
