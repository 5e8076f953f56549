#include "tools/programs.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tickwood {
namespace {

std::vector<char *> argumentsOf(Command &command) {
  std::vector<char *> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string &word : command)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  return arguments;
}

} // namespace

std::filesystem::path installPrefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::filesystem::path locate(const std::string &program) {
  const char *path = std::getenv("PATH");
  if (program.find('/') != std::string::npos || path == nullptr)
    return program;
  std::istringstream directories(path);
  for (std::string directory; std::getline(directories, directory, ':');)
    if (auto file = std::filesystem::path(directory) / program; access(file.c_str(), X_OK) == 0)
      return file;
  return {};
}

int become(Command command) {
  execvp(command.front().c_str(), argumentsOf(command).data());
  return errno;
}

std::optional<std::string> outputOf(Command command, std::string_view input, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(
      fdopen(memfd_create("input", MFD_CLOEXEC), "w+"), std::fclose);
  std::array<int, 2> ends{};
  if (file == nullptr || std::fwrite(input.data(), 1, input.size(), file.get()) != input.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    return std::nullopt;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(file.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                 argumentsOf(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0;
       text.size() < limit && (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), size);
  close(ends[0]);
  int status = 0;
  if (error == 0)
    waitpid(child, &status, 0);
  return error == 0 && status == 0 ? std::optional(text) : std::nullopt;
}

} // namespace tickwood
