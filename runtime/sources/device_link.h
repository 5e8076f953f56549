#pragma once

#include <cstddef>
#include <cstdint>

// How libtickwood-cuda hands the work of devices to the runtime. Any thread may call these.

namespace tickwood::runtime {

/// A kernel or copy that has finished.
struct DeviceActivity {
  const char *name; ///< A kernel's symbol, or plain text.
  std::uint32_t launch;
  std::uint32_t device;
  std::uint32_t queue;
  // In nanoseconds, from any origin.
  std::uint64_t start;
  std::uint64_t end;
  std::uint64_t bytes;
};

extern "C" {
#pragma GCC visibility push(default)

/// The calling thread starts work that will be reported under this number.
void tickwood_device_launch(std::uint32_t launch);

/// `now` is the present, on the activities' clock. `lost` more were not recorded.
void tickwood_device_report(const DeviceActivity *activities, std::size_t count, std::uint64_t now,
                            std::uint64_t lost);

/// Says in the summary why devices are not measured.
void tickwood_device_unmeasured(const char *cause);

#pragma GCC visibility pop
} // extern "C"

} // namespace tickwood::runtime
