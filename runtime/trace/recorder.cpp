#include "runtime/trace/recorder.h"

#include "runtime/os/files.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace tickwood::runtime::tracing {

constinit std::atomic<Recorder *> recorder = nullptr;

namespace {

using trace::Definition;

constexpr std::uint64_t bufferSize = 256 << 10;
/// Past a buffer's limit: one event for each signal handler that can be nested.
constexpr std::uint64_t slack = 64 * trace::largestEvent;
/// A buffer's share of the size limit starts small, since many threads never need more.
constexpr std::uint64_t firstGrant = 1 << 10;
/// Kept for the last definitions.
constexpr std::uint64_t reserve = 4 << 10;

constexpr std::uint64_t defaultJobLimit = 1'000'000'000;
constexpr std::uint64_t leastDefaultLimit = 4'000'000;

/// Forked children share it.
void *sharedPage() {
  void *page = mapPages(1, MAP_SHARED);
  return page != nullptr ? page : takePages(1);
}

void appendBytes(std::string &bytes, const auto &header) {
  bytes.append(reinterpret_cast<const char *>(&header), sizeof header);
}

Definition readingOf(clock::Reading reading) {
  return {Definition::Clock, {reading.ticks, reading.nanoseconds}};
}

} // namespace

Recorder::Recorder()
    : store(process().store.placeOnDisk(process().place.isAlone() ? Owner::Run : Owner::Process,
                                        process().place),
            process().run.host, process().place.rank),
      spent(*new(sharedPage()) std::atomic<std::uint64_t>) {
  setJobSize(process().place.size);
  beginFile();
}

void Recorder::beginFile() {
  const Process &own = process();
  define({Definition::Process,
          {own.pid, own.startTime, own.place.rank, own.place.size,
           static_cast<std::uint64_t>(own.place.isForked)},
          {own.run.host, own.run.command}},
         /*isLasting=*/false);
  define(readingOf(clock::readBoth()), /*isLasting=*/false);
  unsavedDefinitions += lastingDefinitions;
}

void Recorder::setJobSize(std::uint32_t ranks) {
  sizeLimit = options().traceLimit != 0 ? options().traceLimit / ranks
                                        : std::max(defaultJobLimit / ranks, leastDefaultLimit);
}

Buffer &Recorder::addBuffer(std::uint32_t thread) {
  Buffer &buffer = buffers.emplace_back();
  buffer.thread = thread;
  buffer.start = buffer.saved = buffer.next = buffer.limit =
      static_cast<char *>(takePages(bufferSize + slack));
  return buffer;
}

void Recorder::define(const Definition &definition, bool isLasting) {
  if (isClosed)
    return;
  const std::size_t start = unsavedDefinitions.size();
  trace::appendDefinition(unsavedDefinitions, definition);
  spent += unsavedDefinitions.size() - start;
  if (isLasting)
    lastingDefinitions.append(unsavedDefinitions, start);
}

bool Recorder::isNearLimit() const { return spent + reserve + (2 * firstGrant) > sizeLimit; }

void Recorder::makeRoom(Buffer &buffer) {
  if (!buffer.isFull())
    return;
  spent += buffer.next - buffer.limit;
  const std::uint64_t used = buffer.next - buffer.start;
  if (isNearLimit())
    stopAtLimit();
  if (used >= bufferSize) {
    save(buffer);
    buffer.saved = buffer.next = buffer.start;
  }
  if (isClosed || !whyStopped.empty()) {
    buffer.state = buffer.state | Buffer::Stopped;
    buffer.saved = buffer.next = buffer.start;
    buffer.limit = buffer.start + 1;
    return;
  }
  const std::uint64_t left = sizeLimit - std::min(sizeLimit, spent + reserve);
  const std::uint64_t grant =
      std::min({std::max(used, firstGrant), std::max(left / 4, firstGrant),
                static_cast<std::uint64_t>(buffer.start + bufferSize - buffer.next)});
  spent += grant;
  buffer.limit = buffer.next + grant;
}

void Recorder::stopAtLimit() {
  if (!whyStopped.empty())
    return;
  for (Buffer &buffer : buffers)
    save(buffer);
  if (!whyStopped.empty())
    return;
  whyStopped = fmt::format("it reached its size limit of {:g} MB; TICKWOOD_TRACE_LIMIT raises it",
                           static_cast<double>(sizeLimit) / 1e6);
  define({Definition::Stop, {clock::now()}, {whyStopped}}, /*isLasting=*/false);
  write(trace::definitionStream, {});
}

void Recorder::save(Buffer &buffer) {
  char *end = __atomic_load_n(&buffer.next, __ATOMIC_ACQUIRE);
  if (end == buffer.saved || !whyStopped.empty())
    return;
  if (buffer.stream == 0) {
    buffer.stream = ++streamCount;
    define({Definition::Stream, {buffer.stream, buffer.thread}}, /*isLasting=*/false);
  }
  write(buffer.stream, {std::exchange(buffer.saved, end), end});
}

void Recorder::saveAll() {
  if (isNearLimit())
    stopAtLimit();
  for (Buffer &buffer : buffers)
    save(buffer);
}

void Recorder::saveEnding(std::string_view ending) {
  std::uint64_t lostCalls = 0;
  for (Buffer &buffer : buffers) {
    save(buffer);
    lostCalls += buffer.lostCalls;
  }
  define({Definition::End, {lostCalls}, {std::string(ending)}}, /*isLasting=*/false);
  write(trace::definitionStream, {});
}

void Recorder::write(std::uint32_t stream, std::string_view events) {
  if (isClosed)
    return;
  define(readingOf(clock::readBoth()), /*isLasting=*/false);
  std::string head;
  if (store.size() == 0)
    appendBytes(head, trace::ProcessHeader());
  appendBytes(head, trace::headerOf(trace::definitionStream, unsavedDefinitions));
  head += std::exchange(unsavedDefinitions, {});
  if (!events.empty())
    appendBytes(head, trace::headerOf(stream, events));
  spent += 2 * sizeof(trace::BlockHeader);
  if (const int error = store.append(head, events); error != 0) {
    whyStopped = fmt::format("cannot write {}: {}", store.file(), errorText(error));
    tell("warning: the timeline stops here: " + whyStopped);
    close();
  }
}

void Recorder::becomeChild() {
  store.forgetFile();
  streamCount = 0;
  unsavedDefinitions.clear();
  for (Buffer &buffer : buffers) {
    buffer.saved = buffer.next = buffer.limit = buffer.start;
    buffer.latest = 0;
    buffer.lostCalls = 0;
    buffer.stream = 0;
  }
  if (!whyStopped.empty())
    close();
  beginFile();
}

} // namespace tickwood::runtime::tracing
