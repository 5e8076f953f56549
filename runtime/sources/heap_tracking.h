#pragma once

#include <cstdint>

namespace tickwood::runtime {

/// 0 unless the program was compiled with TICKWOOD_HEAP.
std::uint64_t liveHeapBytes();

} // namespace tickwood::runtime
