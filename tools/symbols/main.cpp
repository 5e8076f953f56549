// Answers the SymbolQuery on standard input; see common/format/symbol_messages.h.

#include "common/format/symbol_messages.h"
#include "common/text/files.h"
#include "common/text/paths.h"
#include "tools/symbols/code_places.h"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

namespace tickwood {
namespace {

/// A program that is ending waits for this one.
constexpr unsigned mostSeconds = 60;
constexpr std::size_t largestQuery = 1 << 30;

void answerFor(const Binary &binary, std::span<const CodeAddress> addresses,
               SymbolAnswers &result) {
  std::vector<SymbolAnswer> answers;
  for (const CodeAddress address : addresses)
    answers.push_back({.address = address});
  // The kernel's own library has no file.
  if (binary.path.starts_with('/')) {
    const ElfFile file(binary);
    for (SymbolAnswer &answer : answers) {
      if (const std::span symbols = file.symbolsAt(answer.address.offset); !symbols.empty())
        answer.symbol = readableSymbol(symbols.front().name);
      answer.followsSystemCall = file.followsSystemCall(answer.address.offset);
    }
    try {
      addSourcePlaces(file, answers);
    } catch (const Error &) { // NOLINT(bugprone-empty-catch)
      // The profile notes that lines are missing.
    }
  }
  std::ranges::move(answers, std::back_inserter(result.answers));
}

SymbolAnswers answer(const SymbolQuery &query) {
  SymbolAnswers result;
  for (const auto &[id, binary] : query.binaries)
    try {
      answerFor(binary, std::ranges::equal_range(query.addresses, id, {}, &CodeAddress::binary),
                result);
    } catch (const Error &error) {
      result.notes.push_back(fmt::format("Samples in {} have no lines or names: {}.",
                                         baseName(binary.path), error.what()));
    }
  return result;
}

} // namespace
} // namespace tickwood

int main() try {
  using namespace tickwood;
  // Otherwise libdw would ask servers for debug information.
  unsetenv("DEBUGINFOD_URLS");
  // The runtime starts it with all signals blocked.
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  signal(SIGALRM, SIG_DFL);
  alarm(mostSeconds);
  const std::string bytes =
      encodeSymbolAnswers(answer(decodeSymbolQuery(readFile("/dev/stdin", "query", largestQuery))));
  return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
                 std::fflush(stdout) == 0
             ? 0
             : 1;
} catch (const tickwood::Error &error) {
  std::fprintf(stderr, "tickwood-symbols: %s\n", error.what());
  return 1;
}
