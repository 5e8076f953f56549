#include "tools/trace/timeline.h"

#include <fmt/format.h>

namespace tickwood::trace {

std::string Catalogue::nameOf(const RecordedProcess &process) const {
  return process.isForked ? fmt::format("rank {}, forked process {}", process.rank, process.pid)
                          : fmt::format("rank {}", process.rank);
}

std::string textOf(const Detail &detail) {
  return std::visit(
      []<typename Value>(const Value &value) {
        if constexpr (std::is_same_v<Value, Detail::Pointer>)
          return fmt::format("{:#x}", value.address);
        else
          return fmt::to_string(value);
      },
      detail.value);
}

std::vector<Detail> detailsOf(const Message &message, const Catalogue &catalogue) {
  return {{message.isSend ? "to" : "from", std::uint64_t{message.peer}},
          {"tag", std::uint64_t{message.tag}},
          {"bytes", message.bytes},
          {"on", catalogue.recording.communicators[message.communicator].name}};
}

std::vector<Detail> detailsOf(const Collective &collective, const Catalogue &catalogue) {
  std::vector<Detail> details{{"call", catalogue.regions[collective.call].name}};
  if (collective.root)
    details.push_back({"root", std::uint64_t{*collective.root}});
  details.push_back({"bytes", collective.bytes});
  details.push_back({"on", catalogue.recording.communicators[collective.communicator].name});
  return details;
}

} // namespace tickwood::trace
