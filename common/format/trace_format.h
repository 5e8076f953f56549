#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The bytes of a trace, for the recorder and the converter alike. See docs/file-formats.md.
// The quick hooks include this file, so its encoders call nothing.

namespace tickwood::trace {

inline constexpr std::uint64_t formatVersion = 2;

inline constexpr const char *directoryExtension = ".trace";
inline constexpr const char *processExtension = ".events";
/// Of a file that holds all the processes of a job, one after another.
inline constexpr const char *mergedExtension = ".timeline";

/// Starts each process. Like BlockHeader, it is stored as it lies in memory.
struct ProcessHeader {
  std::array<char, 8> magic{'T', 'I', 'C', 'K', 'T', 'I', 'M', 'E'};
  std::uint64_t version = formatVersion;
};

struct BlockHeader {
  std::uint32_t size;
  std::uint32_t stream;
  std::uint64_t checksum; ///< Of the contents, seeded with `stream`.
};

inline constexpr std::uint32_t largestBlock = 1 << 28;

/// Holds definitions. Every other stream holds the events of one thread or fiber, or the counters.
inline constexpr std::uint32_t definitionStream = 0;

/// The work of one queue of a device is stored like a thread's, under a number that no thread has.
struct DeviceQueue {
  static constexpr std::uint32_t flag = 1U << 31;
  static constexpr unsigned queueBits = 24;
  static constexpr std::uint32_t queueMask = (1U << queueBits) - 1;

  std::uint32_t device;
  std::uint32_t queue;

  [[nodiscard]] std::uint32_t asThread() const {
    return flag | (device << queueBits) | (queue & queueMask);
  }
  static DeviceQueue of(std::uint32_t thread) {
    return {(thread & ~flag) >> queueBits, thread & queueMask};
  }
};

/// The values are stored, so new ones go at the end. Ranks are those of MPI_COMM_WORLD.
/// Version 1 lacks the fields in brackets.
enum class EventKind : std::uint8_t {
  Enter,            ///< function
  Exit,             ///< Of the innermost call.
  Gap,              ///< Ends every open call and scope, and a pause.
  Reenter,          ///< function: a call that was open before a gap
  Pause,            ///< A gap that lasts until the next.
  ScopeBegin,       ///< function
  ScopeEnd,         ///< function
  CountedOnly,      ///< function: its later calls from this path are missing
  Arguments,        ///< label, values...: of the call just entered
  Created,          ///< label, live objects
  Destroyed,        ///< label, live objects
  Sample,           ///< Gauge, value
  Send,             ///< communicator, peer, tag, bytes, [request or 0]
  Receive,          ///< communicator, peer, tag, bytes, request or 0
  Post,             ///< communicator, peer + 1 or 0 for any, tag + 1 or 0 for any, request
  Cancel,           ///< request
  Collective,       ///< communicator, root + 1 or 0, bytes, function, ticks since it began,
                    ///< [bytes received]
  NewCommunicator,  ///< communicator
  FreeCommunicator, ///< communicator
  User,             ///< MPE's event number, and four words of payload or none
  SendDone,         ///< request
  Last = SendDone
};

/// What the recorder samples for a whole process.
enum class Gauge : std::uint8_t { PeakMemory, HeapBytes, Flops, Last = Flops };

// The communicators that need no definition.
inline constexpr std::uint64_t worldCommunicator = 0;
/// The messages that a program logs through MPE, which need not be those that it sends.
inline constexpr std::uint64_t loggedCommunicator = 1;
inline constexpr std::uint64_t firstDefinedCommunicator = 2;

inline constexpr std::size_t userPayloadSize = 32;
inline constexpr std::size_t mostArguments = 16;
inline constexpr std::size_t mostFields = mostArguments + 1;
inline constexpr std::size_t largestEvent = 2 + (10 * (1 + mostFields));

/// The first letter of each text in the label of an argument list.
enum ArgumentType : char { Signed = 'i', Unsigned = 'u', Real = 'f', Address = 'p' };

// Each event holds the ticks since the one before it in its stream. The low bits choose its form:
//
//   16 bits   delay:15 0                  Exit
//   32 bits   delay:16 function:14 01     Enter
//    8 bits   kind:6 11                   then varints: delay, the number of fields, the fields
//
// Enter and Exit leave out the number of fields.

inline constexpr unsigned shortExitDelayBits = 15;
inline constexpr unsigned shortEnterDelayBits = 16;
inline constexpr unsigned shortEnterKeyBits = 14;

[[gnu::always_inline]] inline char *putVarint(char *at, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    *at++ = static_cast<char>(value | 0x80);
  *at++ = static_cast<char>(value);
  return at;
}

[[gnu::always_inline]] inline char *putWord(char *at, auto word) {
  __builtin_memcpy(at, &word, sizeof word);
  return at + sizeof word;
}

[[gnu::always_inline]] inline char *putKind(char *at, EventKind kind, std::uint64_t delay) {
  *at = static_cast<char>(static_cast<unsigned>(kind) << 2 | 3);
  return putVarint(at + 1, delay);
}

// Each returns the end of the event that it has written.

[[gnu::always_inline]] inline char *putEnter(char *at, std::uint64_t delay, std::uint32_t key) {
  if (delay >> shortEnterDelayBits != 0 || key >> shortEnterKeyBits != 0) [[unlikely]]
    return putVarint(putKind(at, EventKind::Enter, delay), key);
  return putWord(at, static_cast<std::uint32_t>((delay << shortEnterKeyBits | key) << 2 | 1));
}

[[gnu::always_inline]] inline char *putExit(char *at, std::uint64_t delay) {
  if (delay >> shortExitDelayBits != 0) [[unlikely]]
    return putKind(at, EventKind::Exit, delay);
  return putWord(at, static_cast<std::uint16_t>(delay << 1));
}

inline char *putEvent(char *at, std::uint64_t delay, EventKind kind, const auto &fields) {
  at = putVarint(putKind(at, kind, delay), fields.size());
  for (const std::uint64_t field : fields)
    at = putVarint(at, field);
  return at;
}

} // namespace tickwood::trace
