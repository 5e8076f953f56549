#pragma once

#include "common/format/trace_codec.h"
#include "runtime/os/mutex.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/trace/store.h"
#include "runtime/tree/event_buffer.h"

#include <deque>
#include <mutex>

namespace tickwood::runtime::tracing {

/// Owns the buffers of a process, and writes them to its file, each after the definitions that it
/// needs. Use it through `withRecorder`, or else in a RuntimeScope with `mutex` held.
class Recorder {
public:
  /// Needs Process::outputMutex, unless the process is just starting.
  Recorder();

  /// Lock it after Process::mutex and the trees' own.
  Mutex mutex;
  Store store;
  /// Takes the store's place once MPE has merged the job's files into one.
  std::string mergedFile;
  std::atomic<bool> hasCountedOnly = false;

  Buffer &addBuffer(std::uint32_t thread);
  /// For the buffer's own thread. Afterwards it is not full, but may be Stopped.
  void makeRoom(Buffer &buffer);

  /// A lasting definition also serves the children that this process forks.
  void define(const trace::Definition &definition, bool isLasting = true);
  /// The job's ranks share the size limit.
  void setJobSize(std::uint32_t ranks);

  void saveAll();
  /// Also says how the process ends; empty for a normal exit.
  void saveEnding(std::string_view ending);
  /// Nothing is written after this.
  void close() { isClosed = true; }
  /// Why recording has stopped early; empty if it has not.
  [[nodiscard]] const std::string &stopCause() const { return whyStopped; }

  void becomeChild();

private:
  void beginFile();
  void save(Buffer &buffer);
  void write(std::uint32_t stream, std::string_view events);
  void stopAtLimit();
  [[nodiscard]] bool isNearLimit() const;

  std::deque<Buffer> buffers;
  std::uint32_t streamCount = 0;
  std::string lastingDefinitions;
  std::string unsavedDefinitions;
  std::uint64_t sizeLimit = 0;
  /// Bytes written or promised to buffers, by this process and those that it forks.
  std::atomic<std::uint64_t> &spent;
  std::string whyStopped;
  bool isClosed = false;
};

/// Null until TICKWOOD_TRACE or MPE starts it.
extern constinit std::atomic<Recorder *> recorder;

/// Does nothing if there is no recorder.
void withRecorder(const auto &action) {
  Recorder *current = recorder;
  if (current == nullptr)
    return;
  const RuntimeScope scope;
  const std::lock_guard lock(current->mutex);
  action(*current);
  if (!current->stopCause().empty())
    discardWriteSignals();
}

} // namespace tickwood::runtime::tracing
