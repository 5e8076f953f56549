#include "runtime/state/process.h"

#include "runtime/os/streams.h"

namespace tickwood::runtime {
namespace {

constinit Mutex startMutex;
constinit Process *instance = nullptr;
constinit std::atomic<bool> hasStarted = false;

} // namespace

void Process::noteIdentity() {
  pid = processId();
  startTime = clock::nanosecondsSince1970();
  uptimeAtStart = clock::uptime();
}

void startProcess() {
  if (hasStarted)
    return;
  const std::lock_guard lock(startMutex);
  if (hasStarted)
    return;
  instance = new Process;
  setUpProcess(*instance);
  startServices();
  hasStarted = true;
}

bool hasProcessStarted() { return hasStarted; }

Process &process() { return *instance; }

void tellUnlessQuiet(std::string_view message) {
  if (options().summary != "none")
    tell(message);
}

} // namespace tickwood::runtime
