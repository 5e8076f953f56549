// CUPTI records when each kernel and copy ran, with no synchronisation, and hands over the records
// in batches. A callback at the launch ties its correlation id to the call path.

#include "runtime/sources/device_link.h"
#include "runtime/state/observer.h"

#include <cupti.h>

#include <atomic>
#include <cstdlib>
#include <optional>

#include <unistd.h>

namespace tickwood::runtime {
namespace {

/// Some five thousand kernels.
constexpr std::size_t recordBufferSize = 1 << 20;

/// The process in which CUPTI has work to hand over; 0 before the first launch and after the end.
constinit std::atomic<pid_t> launchingProcess = 0;

const char *nameOfCopy(std::uint8_t kind) {
  switch (kind) {
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
    return "copy to device";
  case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
  case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
    return "copy from device";
  case CUPTI_ACTIVITY_MEMCPY_KIND_PTOP:
    return "copy between devices";
  case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
    return "copy within host";
  default:
    return "copy within device";
  }
}

DeviceActivity activityOf(const auto &record, const char *name, std::uint64_t bytes) {
  return {.name = name != nullptr ? name : "kernel",
          .launch = record.correlationId,
          .device = record.deviceId,
          .queue = record.streamId,
          .start = record.start,
          .end = record.end,
          .bytes = bytes};
}

/// Later versions of these records add fields only at their ends.
std::optional<DeviceActivity> activityOf(const CUpti_Activity &record) {
  switch (record.kind) {
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: {
    const auto &kernel = reinterpret_cast<const CUpti_ActivityKernel9 &>(record);
    return activityOf(kernel, kernel.name, 0);
  }
  case CUPTI_ACTIVITY_KIND_MEMCPY: {
    const auto &copy = reinterpret_cast<const CUpti_ActivityMemcpy5 &>(record);
    return activityOf(copy, nameOfCopy(copy.copyKind), copy.bytes);
  }
  case CUPTI_ACTIVITY_KIND_MEMCPY2: {
    const auto &copy = reinterpret_cast<const CUpti_ActivityMemcpyPtoP4 &>(record);
    return activityOf(copy, nameOfCopy(copy.copyKind), copy.bytes);
  }
  case CUPTI_ACTIVITY_KIND_MEMSET:
    return activityOf(reinterpret_cast<const CUpti_ActivityMemset4 &>(record), "memset", 0);
  default:
    return std::nullopt;
  }
}

void CUPTIAPI lendBuffer(std::uint8_t **buffer, std::size_t *size, std::size_t *mostRecords) {
  *buffer = static_cast<std::uint8_t *>(std::calloc(recordBufferSize, 1));
  *size = *buffer != nullptr ? recordBufferSize : 0;
  *mostRecords = 0;
}

void CUPTIAPI takeBuffer(CUcontext context, std::uint32_t stream, std::uint8_t *buffer,
                         std::size_t /*size*/, std::size_t usedSize) {
  std::size_t lost = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &lost);
  std::vector<DeviceActivity> activities;
  for (CUpti_Activity *record = nullptr;
       cuptiActivityGetNextRecord(buffer, usedSize, &record) == CUPTI_SUCCESS;)
    if (const std::optional<DeviceActivity> activity = activityOf(*record)) {
      if (activity->start != 0 && activity->end != 0)
        activities.push_back(*activity);
      else
        ++lost;
    }
  std::uint64_t now = 0;
  cuptiGetTimestamp(&now);
  tickwood_device_report(activities.data(), activities.size(), now, lost);
  std::free(buffer);
}

void flushRecords() {
  if (launchingProcess == getpid())
    cuptiActivityFlushAll(0);
}

void flushLastRecords() {
  if (launchingProcess.exchange(0) == getpid())
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

void CUPTIAPI onLaunch(void * /*data*/, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId /*id*/,
                       const void *details) {
  const auto &call = *static_cast<const CUpti_CallbackData *>(details);
  if (call.callbackSite != CUPTI_API_ENTER)
    return;
  // CUDA has started by now, so this runs before its own handlers take it down.
  [[maybe_unused]] static const int registered = [] {
    launchingProcess = getpid();
    return std::atexit(flushLastRecords);
  }();
  tickwood_device_launch(call.correlationId);
}

/// All of CUDA's libraries launch their work through the driver.
bool startsWork(CUpti_CallbackId id) {
  const char *name = nullptr;
  return cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS &&
         std::ranges::any_of(
             std::array{"cuLaunch", "cuGraphLaunch", "cuMemcpy", "cuMemset"},
             [&](const char *start) { return std::string_view(name).starts_with(start); });
}

struct Flusher final : Observer {
  void flushLibraries() override { flushRecords(); }
};

CUptiResult startRecording() {
  CUpti_SubscriberHandle subscriber = nullptr;
  CUptiResult result = cuptiSubscribe(&subscriber, onLaunch, nullptr);
  if (result == CUPTI_SUCCESS)
    result = cuptiActivityRegisterCallbacks(lendBuffer, takeBuffer);
  // The plain kind of kernel record would make kernels run one at a time.
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET})
    if (result == CUPTI_SUCCESS)
      result = cuptiActivityEnable(kind);
  for (CUpti_CallbackId id = 1; id < CUPTI_DRIVER_TRACE_CBID_SIZE && result == CUPTI_SUCCESS; ++id)
    if (startsWork(id))
      result = cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  return result;
}

[[gnu::constructor]] void start() {
  static constinit Flusher flusher;
  const CUptiResult result = startRecording();
  const char *cause = "another tool uses CUPTI";
  if (result == CUPTI_SUCCESS) {
    addObserver(flusher);
    return;
  }
  if (result != CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    cuptiGetResultString(result, &cause);
  tickwood_device_unmeasured(cause);
}

} // namespace
} // namespace tickwood::runtime
