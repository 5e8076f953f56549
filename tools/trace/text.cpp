#include "common/text/error.h"
#include "tools/trace/formats.h"

#include <fmt/format.h>

#include <cstring>

namespace tickwood::trace {
namespace {

class TextSink : public Sink {
public:
  TextSink(const Catalogue &catalogue, std::ostream &out) : catalogue(catalogue), out(out) {}

  void enter(Moment at, RegionIndex region, Details details) override {
    const Region &slice = catalogue.regions[region];
    print(at, slice.kind == FunctionKind::Stage ? "Stage begin: " : "Event begin: ", slice.name,
          details);
    ++lanes[at.lane].depth;
  }

  void leave(Moment at, RegionIndex region, Details details) override {
    const Region &slice = catalogue.regions[region];
    --lanes[at.lane].depth;
    print(at, slice.kind == FunctionKind::Stage ? "Stage end: " : "Event end: ", slice.name,
          details);
  }

  void point(Moment at, RegionIndex region, Details details) override {
    print(at, "Mark: ", catalogue.regions[region].name, details);
  }

  void message(Moment at, const Message &message) override {
    print(at, message.isSend ? "Send" : "Receive", "", detailsOf(message, catalogue));
  }

  void collective(Moment at, const Collective &collective) override {
    print(at, "Collective", "", detailsOf(collective, catalogue));
  }

  void sample(Moment at, std::uint32_t meter, std::int64_t value) override {
    print(at, "Counter: ", fmt::format("{} = {}", catalogue.meters[meter].name, value), {});
  }

  void step(Moment at, Step step, std::uint64_t subject) override {
    if (step == Step::NewCommunicator || step == Step::FreeCommunicator)
      print(at, step == Step::NewCommunicator ? "Create: " : "Free: ",
            catalogue.recording.communicators[subject].name, {});
  }

  void finish() override { drain(text, out, 0); }

private:
  /// Deeper calls are not indented further, or a recursion would take quadratic space.
  static constexpr std::size_t deepestIndent = 64;

  struct LaneState {
    std::string tag;
    std::size_t depth = 0;
  };

  static std::string tagOf(const Lane &lane) {
    return fmt::format("[{}{}{}] ", lane.process->rank,
                       lane.process->isForked ? fmt::format("/{}", lane.process->pid) : "",
                       lane.isDevice      ? " " + lane.name
                       : lane.thread != 0 ? fmt::format(".{}", lane.thread)
                                          : "");
  }

  void print(Moment at, std::string_view verb, std::string_view name, Details details) {
    constexpr Time second = 1'000'000'000;
    while (lanes.size() <= at.lane)
      lanes.push_back({tagOf(catalogue.lanes[lanes.size()])});
    const LaneState &lane = lanes[at.lane];
    const fmt::format_int seconds(at.time / second);
    const fmt::format_int paddedFraction(second + (at.time % second));
    text.append(2 * std::min(lane.depth, deepestIndent), ' ').append(lane.tag);
    text.append(seconds.data(), seconds.size()) += '.';
    text.append(paddedFraction.data() + 1, paddedFraction.size() - 1) += ' ';
    text.append(verb).append(name);
    for (const Detail &detail : details)
      text.append(&detail == details.data() ? " (" : ", ")
          .append(detail.name)
          .append("=")
          .append(textOf(detail));
    text.append(details.empty() ? "\n" : ")\n");
    drain(text, out);
  }

  const Catalogue &catalogue;
  std::ostream &out;
  std::vector<LaneState> lanes;
  std::string text;
};

} // namespace

void drain(std::string &bytes, std::ostream &out, std::size_t least) {
  if (bytes.size() < least)
    return;
  if (!out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    throw Error(fmt::format("cannot write the timeline: {}", std::strerror(errno)));
  bytes.clear();
}

std::unique_ptr<Sink> makeTextSink(const Catalogue &catalogue, std::ostream &out) {
  return std::make_unique<TextSink>(catalogue, out);
}

} // namespace tickwood::trace
