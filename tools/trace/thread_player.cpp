#include "tools/trace/thread_player.h"

#include "common/analysis/display_names.h"
#include "common/analysis/stages.h"
#include "common/text/text.h"
#include "tools/trace/payloads.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace tickwood::trace {
namespace {

constexpr std::size_t longestName = 200;
constexpr RegionIndex noRegion = Playback::noRegion;

/// Viewers group and colour by it, so every region has one.
std::string viewerClassOf(const Function &function) {
  if (function.eventClass.empty() && function.kind == FunctionKind::Stage)
    return "Stages";
  if (function.eventClass.empty() && function.kind == FunctionKind::Region)
    return "Regions";
  const std::string name = classOf(function);
  return name.empty() ? plainFunctions : printable(name);
}

} // namespace

Playback::Playback(Catalogue &catalogue, Sink &sink) : catalogue(catalogue), sink(sink) {
  const FunctionTable &functions = catalogue.recording.functions;
  std::vector<FunctionIndex> all(functions.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::string> names = displayNames(functions, all, {}, longestName);
  for (const FunctionIndex index : all) {
    const Function &function = functions[index];
    catalogue.regions.push_back({.name = std::move(names[index]),
                                 .eventClass = viewerClassOf(function),
                                 .kind = function.kind,
                                 .signature = printable(function.signature),
                                 .file = printable(function.file),
                                 .line = function.line});
  }
  for (const Function &function : functions)
    stages.push_back(function.stage.empty()
                         ? noRegion
                         : regionNamed(printable(function.stage), "Stages", FunctionKind::Stage));
  // In the order of Gauge.
  catalogue.meters = {
      {"peak resident memory", "bytes"}, {"heap in use", "bytes"}, {"flops", "flops", true}};
}

RegionIndex Playback::regionNamed(const std::string &name, const std::string &eventClass,
                                  FunctionKind kind, const std::string &colour) {
  const auto [entry, isNew] =
      regionsByName.try_emplace({name, eventClass}, catalogue.regions.size());
  if (isNew)
    catalogue.regions.push_back(
        {.name = name, .eventClass = eventClass, .kind = kind, .colour = colour});
  return entry->second;
}

std::uint32_t Playback::meterNamed(const std::string &name) {
  const auto [entry, isNew] = metersByName.try_emplace(name, catalogue.meters.size());
  if (isNew)
    catalogue.meters.push_back({name, "objects"});
  return entry->second;
}

ThreadPlayer::ThreadPlayer(Playback &playback, LaneIndex lane, EventStream stream)
    : stream(std::move(stream)), playback(playback), sink(playback.sink),
      process(this->stream.process), lane(lane), states(playback.catalogue, sink, lane) {
  this->stream.advance();
}

void ThreadPlayer::play() {
  const Event &event = stream.event;
  if (event.kind == EventKind::Enter || event.kind == EventKind::Reenter) {
    enter();
    return;
  }
  if (event.kind == EventKind::Exit)
    leave(stream.time);
  else
    playOther(event, {lane, stream.time});
  stream.advance();
}

void ThreadPlayer::enter() {
  const Moment at{lane, stream.time};
  const bool isFresh = stream.event.kind == EventKind::Enter;
  const auto [function, isMark] = functionOf(stream.event.fields[0]);
  stream.advance();
  std::vector<Detail> arguments;
  if (const Event &next = stream.event; !stream.hasEnded && next.kind == EventKind::Arguments) {
    arguments = decodeArguments(labelOf(next.fields[0]),
                                std::span(next.fields).subspan(1, next.fieldCount - 1));
    stream.advance();
  }
  const Function &named = playback.catalogue.recording.functions[function];
  // A worker has no caller that could stand for a hidden region.
  const bool isWholeWork = named.kind == FunctionKind::OpenMp && calls.empty();
  const bool isSlice = !isMark && (!named.hidden || isWholeWork);
  calls.push_back({isSlice ? function : noRegion, playback.stages[function]});
  if (calls.back().stage != noRegion)
    states.begin(StateLanes::Scope, calls.back().stage, at.time);
  if (isSlice)
    sink.enter(at, function, arguments);
  else if (isMark && isFresh)
    sink.point(at, function, arguments);
}

void ThreadPlayer::leave(Time time) {
  if (calls.empty())
    return;
  const auto [slice, stage] = calls.back();
  calls.pop_back();
  if (slice != noRegion)
    sink.leave({lane, time}, slice, {});
  if (stage != noRegion)
    states.end(StateLanes::Scope, stage, time);
}

void ThreadPlayer::closeCallsAndScopes(Time time) {
  while (!calls.empty())
    leave(time);
  states.endAll(StateLanes::Scope, time);
}

void ThreadPlayer::finish(Time time) {
  if (!process.ending.empty() && playback.catalogue.lanes[lane].kind == Lane::Calls)
    sink.point({lane, time}, playback.regionNamed("[recording ends]", "Tickwood"),
               std::array{Detail{"cause", process.ending}});
  closeCallsAndScopes(time);
  states.endAll(StateLanes::User, time);
}

void ThreadPlayer::playOther(const Event &event, Moment at) {
  const auto &fields = event.fields;
  switch (event.kind) {
  case EventKind::Gap:
  case EventKind::Pause:
    closeCallsAndScopes(at.time);
    isPaused = event.kind == EventKind::Pause;
    if (isPaused)
      states.begin(StateLanes::Scope, playback.regionNamed("[paused]", "Tickwood"), at.time);
    break;
  case EventKind::ScopeBegin:
    if (const auto [scope, isMark] = functionOf(fields[0]); isMark)
      sink.point(at, scope, {});
    else if (!playback.catalogue.recording.functions[scope].hidden)
      states.begin(StateLanes::Scope, scope, at.time);
    break;
  case EventKind::ScopeEnd:
    states.end(StateLanes::Scope, functionOf(fields[0]).index, at.time);
    break;
  case EventKind::CountedOnly:
    playback.countedOnly.insert(functionOf(fields[0]).index);
    sink.point(at, playback.regionNamed("[only counted from here]", "Tickwood"),
               std::array{Detail{"function",
                                 playback.catalogue.regions[functionOf(fields[0]).index].name}});
    break;
  case EventKind::Created:
  case EventKind::Destroyed:
    playObject(event, at);
    break;
  case EventKind::Sample:
    if (fields[0] <= static_cast<std::uint64_t>(Gauge::Last))
      sink.sample(at, fields[0], static_cast<std::int64_t>(fields[1]));
    break;
  case EventKind::Send:
  case EventKind::Receive:
    playMessage(event, at);
    break;
  case EventKind::User:
    playUser(event, at);
    break;
  default:
    playMpi(event, at);
  }
}

MessageMatcher::Channel ThreadPlayer::channel() const {
  const auto &fields = stream.event.fields;
  const auto peer = static_cast<std::uint32_t>(fields[1]);
  const bool isSend = stream.event.kind == EventKind::Send;
  return {.communicator = communicatorOf(fields[0]),
          .sender = isSend ? process.rank : peer,
          .receiver = isSend ? peer : process.rank,
          .tag = static_cast<std::uint32_t>(fields[2])};
}

void ThreadPlayer::playMessage(const Event &event, Moment at) {
  const MessageMatcher::Channel route = channel();
  const bool isSend = event.kind == EventKind::Send;
  const std::uint64_t request = event.fieldOrZero(4);
  const std::uint64_t arrow =
      isSend ? playback.matcher.send(route, at.time) : playback.matcher.receive(route, request);
  if (!isPaused)
    sink.message(at, {.isSend = isSend,
                      .communicator = route.communicator,
                      .peer = isSend ? route.receiver : route.sender,
                      .tag = route.tag,
                      .bytes = event.fields[3],
                      .request = request,
                      .arrow = arrow});
}

void ThreadPlayer::playPost(const Event &event, Moment at) {
  const MessageMatcher::Channel stored = channel();
  const std::uint64_t request = event.fields[3];
  if (const auto source = WildcardReceives::isPostedBy(event)
                              ? playback.wildcards.sourceOf(process, request)
                              : WildcardReceives::Source{stored.sender - 1, stored.tag - 1})
    playback.matcher.post({stored.communicator, source->sender, stored.receiver, source->tag},
                          request);
  if (!isPaused)
    sink.step(at, Step::Post, request);
}

void ThreadPlayer::playMpi(const Event &event, Moment at) {
  const auto &fields = event.fields;
  switch (event.kind) {
  case EventKind::Post:
    playPost(event, at);
    break;
  case EventKind::Cancel:
    playback.matcher.cancel(process.rank, fields[0]);
    sink.step(at, Step::Cancel, fields[0]);
    break;
  case EventKind::SendDone:
    sink.step(at, Step::SendDone, fields[0]);
    break;
  case EventKind::Collective:
    sink.collective(
        at, {.call = functionOf(fields[3]).index,
             .start = stream.before(fields[4]),
             .communicator = communicatorOf(fields[0]),
             .root = fields[1] != 0 ? std::optional<std::uint32_t>(fields[1] - 1) : std::nullopt,
             .bytes = fields[2],
             .receivedBytes = event.fieldOrZero(5)});
    break;
  case EventKind::NewCommunicator:
    sink.step(at, Step::NewCommunicator, communicatorOf(fields[0]));
    break;
  case EventKind::FreeCommunicator:
    sink.step(at, Step::FreeCommunicator, communicatorOf(fields[0]));
    break;
  default: // Arguments whose call is not on the timeline.
    break;
  }
}

void ThreadPlayer::playObject(const Event &event, Moment at) {
  const std::string type = fmt::to_string(fmt::join(labelOf(event.fields[0]), ""));
  const char *change = event.kind == EventKind::Created ? " created" : " destroyed";
  sink.point(at, playback.regionNamed(type + change, "Objects"), {});
  sink.sample(at, playback.meterNamed("live " + type), static_cast<std::int64_t>(event.fields[1]));
}

void ThreadPlayer::playUser(const Event &event, Moment at) {
  const std::uint64_t number = event.fields[0];
  const UserMeanings &meanings = process.userMeanings.contains(number)
                                     ? process.userMeanings
                                     : playback.catalogue.recording.userMeanings;
  const auto described = meanings.find(number);
  const UserMeaning &meaning =
      described != meanings.end()
          ? described->second
          : UserMeaning{.role = UserMeaning::Solo,
                        .name = fmt::format("MPE event {}", static_cast<std::int32_t>(number))};
  std::vector<Detail> details;
  if (event.fieldCount > 1)
    details.push_back(
        {meaning.role == UserMeaning::Ends ? "info at end" : "info",
         formatUserPayload(meaning.format, {reinterpret_cast<const char *>(&event.fields[1]),
                                            (event.fieldCount - 1) * sizeof event.fields[1]})});
  const RegionIndex region =
      playback.regionNamed(meaning.name, "MPE", FunctionKind::Region, meaning.colour);
  if (meaning.role == UserMeaning::Begins)
    states.begin(StateLanes::User, region, at.time, details);
  else if (meaning.role == UserMeaning::Ends)
    states.end(StateLanes::User, region, at.time, details);
  else
    sink.point(at, region, details);
}

const RecordedFunction &ThreadPlayer::functionOf(std::uint64_t key) const {
  if (key - 1 >= process.functions.size())
    throwCorrupt(process.path, "an event names an unknown function");
  return process.functions[key - 1];
}

const std::vector<std::string> &ThreadPlayer::labelOf(std::uint64_t label) const {
  const auto found = process.labels.find(label);
  if (found == process.labels.end())
    throwCorrupt(process.path, "an event has an unknown label");
  return found->second;
}

std::uint32_t ThreadPlayer::communicatorOf(std::uint64_t number) const {
  if (number < firstDefinedCommunicator)
    return number;
  const auto found = process.communicators.find(number);
  if (found == process.communicators.end())
    throwCorrupt(process.path, "an event names an unknown communicator");
  return found->second;
}

} // namespace tickwood::trace
