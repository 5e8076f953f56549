#include "tools/symbol_reader.h"

#include "common/format/symbol_messages.h"
#include "common/model/merge.h"
#include "common/text/files.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tickwood {
namespace {

constexpr std::size_t largestAnswer = std::size_t{1} << 30;

using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE *)>;

/// Empty if the reader fails.
std::string ask(const std::string &query) {
  const TemporaryFile input(std::tmpfile(), std::fclose);
  const TemporaryFile output(std::tmpfile(), std::fclose);
  if (input == nullptr || output == nullptr ||
      std::fwrite(query.data(), 1, query.size(), input.get()) != query.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0)
    return {};
  std::string program =
      std::filesystem::canonical("/proc/self/exe").parent_path() / symbolReaderName;
  const std::array<char *, 2> arguments{program.data()};
  const std::array<char *, 1> environment{};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(),
                  environment.data()) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  return status == 0
             ? readFile(fmt::format("/dev/fd/{}", fileno(output.get())), "answer", largestAnswer)
             : "";
}

} // namespace

void resolveRemainingSamples(Profile &profile) {
  const SymbolQuery query = queryFor(profile);
  if (query.addresses.empty() || profile.processes.empty())
    return;
  const std::string answers = ask(encodeSymbolQuery(query));
  if (answers.empty())
    profile.run.addNote(
        "The debug information could not be read, so samples have no lines or names.");
  applySymbols(profile, decodeSymbolAnswers(answers));
  computeTotals(profile);
}

} // namespace tickwood
