#include "tools/trace/message_matcher.h"

namespace tickwood::trace {

std::size_t MessageMatcher::Queues::placeOf(std::uint64_t request) const {
  return request == 0 ? posted.size() : std::ranges::lower_bound(posted, request) - posted.begin();
}

std::uint64_t MessageMatcher::send(const Channel &channel, Time time) {
  channels[channel].sent.push_back({time, ++sends});
  return sends;
}

void MessageMatcher::post(const Channel &channel, std::uint64_t request) {
  if (!postings.try_emplace({channel.receiver, request}, channel).second)
    return;
  std::deque<std::uint64_t> &posted = channels[channel].posted;
  posted.insert(std::ranges::lower_bound(posted, request), request);
}

void MessageMatcher::cancel(std::uint32_t receiver, std::uint64_t request) {
  const auto posting = postings.extract({receiver, request});
  if (!posting)
    return;
  const auto queues = channels.find(posting.mapped());
  queues->second.posted.erase(std::ranges::lower_bound(queues->second.posted, request));
  dropIfIdle(queues);
}

const MessageMatcher::Sent *MessageMatcher::find(const Channel &channel,
                                                 std::uint64_t request) const {
  const auto queues = channels.find(channel);
  if (queues == channels.end())
    return nullptr;
  const std::size_t place = queues->second.placeOf(request);
  return place < queues->second.sent.size() ? &queues->second.sent[place] : nullptr;
}

std::uint64_t MessageMatcher::receive(const Channel &channel, std::uint64_t request) {
  ++receives;
  std::uint64_t arrow = 0;
  if (const Sent *sent = find(channel, request)) {
    ++matches;
    arrow = sent->arrow;
    const auto queues = channels.find(channel);
    queues->second.sent.erase(queues->second.sent.begin() + queues->second.placeOf(request));
    dropIfIdle(queues);
  }
  cancel(channel.receiver, request);
  return arrow;
}

void MessageMatcher::dropIfIdle(std::map<Channel, Queues>::iterator queues) {
  if (queues->second.sent.empty() && queues->second.posted.empty())
    channels.erase(queues);
}

} // namespace tickwood::trace
