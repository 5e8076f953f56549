// MPE's logging calls. They only record: the converter pairs states and finds their names.

#include "include/mpe_log.h"
#include "runtime/mpe/payloads.h"
#include "runtime/mpi/transport.h"
#include "runtime/mpi/world_ranks.h"
#include "runtime/trace/link.h"

#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>

namespace tickwood::mpe {
namespace {

using trace::Definition;
using trace::EventKind;
using Word = std::uint64_t;

static_assert(MPE_LOG_BYTESIZE == trace::userPayloadSize);

/// As MPE_Initialized_logging reports them.
enum Phase : std::uint8_t { Before, Active, Finished };

constinit std::atomic<Phase> phase = Before;
constinit std::atomic<bool> isStopped = false;
constinit std::atomic<int> nextStateEvent = 600;
constinit std::atomic<int> nextSoloEvent = 5000;
bool hadOtherRanks = false;
std::array<char, PATH_MAX> mergedName;

Word wordOf(int number) { return static_cast<std::uint32_t>(number); }
const char *orEmpty(const char *text) { return text != nullptr ? text : ""; }

int describe(Definition::Kind kind, std::initializer_list<Word> events, const char *name,
             const char *color, const char *format) {
  if (phase == Before)
    return MPE_LOG_NOT_INITIALIZED;
  tickwood_trace_define(kind, events, {orEmpty(name), orEmpty(color), orEmpty(format)});
  return MPE_LOG_OK;
}

int log(EventKind kind, std::span<const Word> fields) {
  if (phase == Before)
    return MPE_LOG_NOT_INITIALIZED;
  if (phase == Active && !isStopped)
    tickwood_trace_event(kind, fields);
  return MPE_LOG_OK;
}

int setStopped(bool value) {
  if (phase == Before)
    return MPE_LOG_NOT_INITIALIZED;
  isStopped = value;
  return MPE_LOG_OK;
}

int logMessage(EventKind kind, MPI_Comm communicator, int peer, int tag, int bytes) {
  const int rank =
      communicator == MPI_COMM_WORLD || peer < 0 ? peer : mpi::askWorldRank(communicator, peer);
  if (rank < 0)
    return MPE_LOG_OK;
  return log(kind, std::array{trace::loggedCommunicator, wordOf(rank), wordOf(tag), wordOf(bytes),
                              Word{0}});
}

} // namespace
} // namespace tickwood::mpe

using namespace tickwood;
using namespace tickwood::mpe;

int MPE_Init_log() {
  if (phase != Before)
    return MPE_LOG_OK;
  tickwood_trace_start();
  phase = Active;
  return MPE_Log_sync_clocks();
}

int MPE_Log_sync_clocks() {
  if (phase == Before)
    return MPE_LOG_NOT_INITIALIZED;
  if (mpi::hasWorld()) {
    const TickwoodTransport transport = mpi::openTransport();
    hadOtherRanks = transport.size > 1;
    tickwood_trace_join(&transport);
    mpi::closeTransport(transport);
  }
  return MPE_LOG_OK;
}

int MPE_Finish_log(const char *name) {
  if (phase != Active)
    return phase == Before ? MPE_LOG_NOT_INITIALIZED : MPE_LOG_OK;
  phase = Finished;
  if (hadOtherRanks && !mpi::hasWorld()) {
    std::fputs("tickwood: warning: MPE_Finish_log must come before MPI_Finalize; the log stays "
               "unmerged, in a .trace directory\n",
               stderr);
    return MPE_LOG_FILE_PROB;
  }
  if (const char *chosen = secure_getenv("MPE_LOGFILE_PREFIX"); *orEmpty(chosen) != '\0')
    name = chosen;
  const char *stem = *orEmpty(name) != '\0' ? name : "Unknown";
  std::snprintf(mergedName.data(), mergedName.size(), "%s%s", stem,
                std::string_view(stem).ends_with(trace::mergedExtension) ? ""
                                                                         : trace::mergedExtension);
  const TickwoodTransport transport = mpi::openTransport();
  const bool isMerged = tickwood_trace_merge(&transport, mergedName.data());
  mpi::closeTransport(transport);
  return isMerged ? MPE_LOG_OK : MPE_LOG_FILE_PROB;
}

int MPE_Initialized_logging() { return phase; }
const char *MPE_Log_merged_logfilename() { return mergedName.data(); }
int MPE_Stop_log() { return setStopped(true); }
int MPE_Start_log() { return setStopped(false); }
void MPE_Log_thread_sync(int /*threads*/) {}

int MPE_Log_get_state_eventIDs(int *begin, int *end) {
  *begin = nextStateEvent.fetch_add(2);
  *end = *begin + 1;
  return MPE_LOG_OK;
}

int MPE_Log_get_solo_eventID(int *event) {
  *event = nextSoloEvent++;
  return MPE_LOG_OK;
}

int MPE_Log_get_event_number() { return nextStateEvent++; }

int MPE_Describe_info_state(int begin, int end, const char *name, const char *color,
                            const char *format) {
  return describe(Definition::UserState, {wordOf(begin), wordOf(end)}, name, color, format);
}

int MPE_Describe_state(int begin, int end, const char *name, const char *color) {
  return MPE_Describe_info_state(begin, end, name, color, nullptr);
}

int MPE_Describe_comm_state(MPI_Comm /*comm*/, int begin, int end, const char *name,
                            const char *color, const char *format) {
  return MPE_Describe_info_state(begin, end, name, color, format);
}

int MPE_Describe_info_event(int event, const char *name, const char *color, const char *format) {
  return describe(Definition::UserEvent, {wordOf(event)}, name, color, format);
}

int MPE_Describe_event(int event, const char *name, const char *color) {
  return MPE_Describe_info_event(event, name, color, nullptr);
}

int MPE_Describe_comm_event(MPI_Comm /*comm*/, int event, const char *name, const char *color,
                            const char *format) {
  return MPE_Describe_info_event(event, name, color, format);
}

int MPE_Log_bare_event(int event) { return log(EventKind::User, std::array{wordOf(event)}); }

int MPE_Log_info_event(int event, const char *payload) {
  if (payload == nullptr)
    return MPE_Log_bare_event(event);
  std::array<Word, 1 + (trace::userPayloadSize / sizeof(Word))> fields{wordOf(event)};
  copyPayload(payload, std::span(fields).subspan(1));
  return log(EventKind::User, fields);
}

int MPE_Log_event(int event, int /*unused*/, const char *payload) {
  return MPE_Log_info_event(event, payload);
}

int MPE_Log_comm_event(MPI_Comm /*comm*/, int event, const char *payload) {
  return MPE_Log_info_event(event, payload);
}

int MPE_Log_comm_send(MPI_Comm comm, int receiver, int tag, int bytes) {
  return logMessage(EventKind::Send, comm, receiver, tag, bytes);
}

int MPE_Log_comm_receive(MPI_Comm comm, int sender, int tag, int bytes) {
  return logMessage(EventKind::Receive, comm, sender, tag, bytes);
}

int MPE_Log_send(int receiver, int tag, int bytes) {
  return MPE_Log_comm_send(MPI_COMM_WORLD, receiver, tag, bytes);
}

int MPE_Log_receive(int sender, int tag, int bytes) {
  return MPE_Log_comm_receive(MPI_COMM_WORLD, sender, tag, bytes);
}
