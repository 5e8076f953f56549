#include "tools/trace/wildcard_receives.h"

#include "tools/trace/event_stream.h"

#include <algorithm>

namespace tickwood::trace {
namespace {

void forEachEvent(const RecordedProcess &process, const auto &visit) {
  for (const auto &[number, recorded] : process.streams) {
    EventStream stream(process, recorded);
    for (stream.advance(); !stream.hasEnded; stream.advance())
      visit(stream.event);
  }
}

} // namespace

WildcardReceives::Receive *WildcardReceives::find(Receives &receives, std::uint64_t request) {
  const auto found = std::ranges::lower_bound(receives, request, {}, &Receive::request);
  return found != receives.end() && found->request == request ? &*found : nullptr;
}

// In two passes, since one thread may complete what another has posted.
WildcardReceives::Receives WildcardReceives::read(const RecordedProcess &process) {
  Receives receives;
  forEachEvent(process, [&](const Event &event) {
    if (isPostedBy(event))
      receives.push_back({event.fields[3]});
  });
  std::ranges::sort(receives, {}, &Receive::request);
  forEachEvent(process, [&](const Event &event) {
    if (event.kind != EventKind::Receive)
      return;
    if (Receive *receive = find(receives, event.fieldOrZero(4)))
      receive->source = {static_cast<std::uint32_t>(event.fields[1]),
                         static_cast<std::uint32_t>(event.fields[2])};
  });
  return receives;
}

std::optional<WildcardReceives::Source> WildcardReceives::sourceOf(const RecordedProcess &process,
                                                                   std::uint64_t request) {
  const auto [entry, isNew] = byProcess.try_emplace(&process);
  if (isNew)
    entry->second = read(process);
  const Receive *receive = find(entry->second, request);
  return receive != nullptr ? receive->source : std::nullopt;
}

} // namespace tickwood::trace
