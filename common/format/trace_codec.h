#pragma once

#include "common/abi/function.h"
#include "common/format/trace_format.h"

#include <string>
#include <string_view>
#include <vector>

// Blocks, definitions and events, to and from bytes. Decoding throws Error with the cause.

namespace tickwood::trace {

/// What a process says about itself and the numbers in its events.
struct Definition {
  /// The values are stored. Each comment lists the numbers, and after a semicolon the texts.
  enum Kind : std::uint8_t {
    Process = 1, ///< pid, start (ns since 1970), rank, ranks, is forked; host, command
    Clock,       ///< ticks, local ns
    Sync,        ///< local ns, rank 0's ns, rank, ranks
    Stream,      ///< stream, thread number + 1 or 0 for the counters
    Function,    ///< key, id, kind, line, hidden, mark; name, signature, symbol, file, stage, class
    Label,       ///< label; a type of object, or each argument's ArgumentType and name
    Communicator, ///< communicator, id in the job, size of the first group, members if known...
    UserState,    ///< begin event, end event; name, colour, format
    UserEvent,    ///< event; name, colour, format
    Stop,         ///< ticks; why recording stopped early
    End,          ///< calls lost to signal handlers; the ending, if not a normal exit
  };

  Kind kind;
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> texts;

  [[nodiscard]] std::uint64_t number(std::size_t index) const;
  [[nodiscard]] const std::string &text(std::size_t index) const;

  bool operator==(const Definition &) const = default;
};

void appendDefinition(std::string &bytes, const Definition &definition);
std::vector<Definition> decodeDefinitions(std::string_view bytes);

struct TracedFunction {
  std::uint32_t key;
  Function function;
  bool isMark;

  [[nodiscard]] Definition definition() const;
  static TracedFunction of(const Definition &definition);
};

BlockHeader headerOf(std::uint32_t stream, std::string_view contents);

struct Event {
  EventKind kind = EventKind::Gap;
  std::uint64_t ticks = 0;
  std::size_t fieldCount = 0;
  /// Has at least those that its kind needs.
  std::array<std::uint64_t, mostFields> fields{};

  [[nodiscard]] std::uint64_t fieldOrZero(std::size_t index) const {
    return index < fieldCount ? fields[index] : 0;
  }
};

/// Replaces `event` with its successor, which `bytes` starts with, and removes that from `bytes`.
void decodeEvent(std::string_view &bytes, Event &event);

} // namespace tickwood::trace
