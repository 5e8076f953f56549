#include "runtime/os/private_process.h"

#include "runtime/os/files.h"
#include "runtime/os/runtime_scope.h"

#include <array>

#include <fcntl.h>
#include <sched.h>
#include <sys/wait.h>

// The plain name may be a sanitizer's, which would take the child for a fork.
extern "C" int __clone(int (*)(void *), void *, int, void *, ...);

namespace tickwood::runtime {
namespace {

constexpr int spareCount = 4;

/// The child shares all memory, and has copies of the descriptors. Returns whether it ended well.
bool runChild(const std::function<void()> &work) {
  char *stack = static_cast<char *>(takePages(runtimeStackSize));
  char *ownStack = std::exchange(guest.stack, stack);
  const Work whole = workOf(work);
  const int child =
      __clone([](void *data) { return tickwood_try(*static_cast<Work *>(data)) ? 0 : 1; },
              stack + runtimeStackSize, CLONE_VM | CLONE_VFORK, const_cast<Work *>(&whole));
  int status = 1;
  if (child > 0)
    systemCall(SYS_wait4, child, &status, __WALL, nullptr);
  guest.stack = ownStack;
  returnPages(stack, runtimeStackSize);
  return status == 0;
}

void closeSome() {
  for (int descriptor = STDERR_FILENO + 1; descriptor <= STDERR_FILENO + spareCount; ++descriptor)
    systemCall(SYS_close, descriptor);
}

bool hasSpareDescriptors() {
  std::array<long, spareCount> taken{};
  for (long &descriptor : taken)
    descriptor = systemCall(SYS_openat, AT_FDCWD, "/", O_PATH | O_CLOEXEC);
  for (const long descriptor : taken)
    if (descriptor >= 0)
      systemCall(SYS_close, descriptor);
  return taken.back() != -EMFILE;
}

} // namespace

void withSpareDescriptors(const std::function<void()> &work) {
  if (hasSpareDescriptors())
    work();
  else
    runChild([&] {
      closeSome();
      work();
    });
}

// A child that has called exec signals its parent when it ends, so that parent is a child too.
std::optional<std::string> runProgram(const std::string &program, std::string_view input) {
  std::optional<std::string> output;
  runChild([&] {
    const struct {
      void (*handler)(int) = SIG_DFL;
      std::array<std::uint64_t, 3> flagsRestorerAndMask{};
    } byDefault;
    systemCall(SYS_rt_sigaction, SIGCHLD, &byDefault, nullptr, sizeof(std::uint64_t));
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      systemCall(SYS_close, stream);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      if (systemCall(SYS_memfd_create, "tickwood", 0) != stream)
        return;
    if (writeAll(STDIN_FILENO, input) != 0)
      return;
    systemCall(SYS_lseek, STDIN_FILENO, 0, SEEK_SET);
    const bool succeeded = runChild([&] {
      closeSome();
      const std::array<const char *, 2> arguments{program.c_str()};
      const std::array<const char *, 1> environment{};
      systemCall(SYS_execve, program.c_str(), arguments.data(), environment.data());
      systemCall(SYS_exit, 1);
    });
    if (!succeeded)
      return;
    std::string bytes(systemCall(SYS_lseek, STDOUT_FILENO, 0, SEEK_END), '\0');
    if (systemCall(SYS_pread64, STDOUT_FILENO, bytes.data(), bytes.size(), 0) == std::ssize(bytes))
      output = std::move(bytes);
  });
  return output;
}

} // namespace tickwood::runtime
