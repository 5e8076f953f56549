#pragma once

#include "runtime/os/runtime_scope.h"
#include "runtime/state/job_link.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tickwood::runtime {

/// One rank's links in a binomial tree, through which P ranks combine in log P rounds.
/// The subtree of a rank is a run of ranks that starts with it.
struct RankTree {
  std::uint32_t rank;
  std::uint32_t size;
  std::function<void(std::uint32_t, const void *, std::size_t)> sendBytes;
  std::function<void(std::uint32_t, void *, std::size_t)> receiveBytes;

  [[nodiscard]] bool isRoot() const { return rank == 0; }
  [[nodiscard]] std::uint32_t parent() const { return rank & (rank - 1); }

  /// In order of rank, which is also the order in which they finish merging.
  [[nodiscard]] std::vector<std::uint32_t> children() const {
    std::vector<std::uint32_t> ranks;
    for (std::uint32_t step = 1; (rank & step) == 0 && rank + step < size; step *= 2)
      ranks.push_back(rank + step);
    return ranks;
  }

  void send(std::uint32_t to, std::uint64_t number) const { sendBytes(to, &number, sizeof number); }

  void send(std::uint32_t to, std::string_view text) const {
    send(to, text.size());
    sendBytes(to, text.data(), text.size());
  }

  [[nodiscard]] std::uint64_t receiveNumber(std::uint32_t from) const {
    std::uint64_t number = 0;
    receiveBytes(from, &number, sizeof number);
    return number;
  }

  [[nodiscard]] std::string receiveText(std::uint32_t from) const {
    std::string text(receiveNumber(from), '\0');
    receiveBytes(from, text.data(), text.size());
    return text;
  }

  /// Gives every rank the root's text.
  void broadcast(std::string &text) const {
    if (!isRoot())
      text = receiveText(parent());
    for (const std::uint32_t child : children())
      send(child, text);
  }

  /// Gives the root's `take` the bytes of all ranks, in order of rank and a piece at a time.
  /// `produce` is given a function to call with this rank's. They pass up the tree in large pieces,
  /// so no rank holds many others' bytes, or talks to more than its neighbours.
  void funnel(const auto &produce, const auto &take) const {
    constexpr std::size_t pieceSize = 1 << 20;
    std::string piece;
    const auto passOn = [&] {
      if (isRoot())
        take(std::string_view(piece));
      else if (!piece.empty())
        send(parent(), piece);
      piece.clear();
    };
    const auto add = [&](std::string_view bytes) {
      if (piece.size() + bytes.size() > pieceSize)
        passOn();
      piece += bytes;
    };
    produce(add);
    for (const std::uint32_t child : children())
      for (std::string bytes; !(bytes = receiveText(child)).empty();)
        add(bytes);
    passOn();
    if (!isRoot())
      send(parent(), std::string_view());
  }
};

/// The program's signals get through while a rank waits, so no lock may be held then.
inline RankTree ranksOver(const TickwoodTransport &transport, RuntimeScope &scope) {
  const auto interruptible = [&scope](auto function) {
    return [&scope, function](auto... arguments) {
      scope.interruptibly([&] { function(arguments...); });
    };
  };
  return {.rank = transport.rank,
          .size = transport.size,
          .sendBytes = interruptible(transport.send),
          .receiveBytes = interruptible(transport.receive)};
}

} // namespace tickwood::runtime
