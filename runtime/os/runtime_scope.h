#pragma once

#include <cstdint>
#include <utility>

namespace tickwood::runtime {

/// Surrounds all work that allocates or locks. Meanwhile no signal handler runs on this thread and
/// hooks are ignored, and afterwards the program finds errno as it left it. Scopes may nest.
class RuntimeScope {
public:
  RuntimeScope();
  RuntimeScope(RuntimeScope &&other) noexcept
      : savedErrno(other.savedErrno), isOutermost(std::exchange(other.isOutermost, false)),
        programsMask(other.programsMask) {}
  ~RuntimeScope();

  /// Runs `wait` with the program's signals, so that it can be interrupted. No lock may be held.
  void interruptibly(const auto &wait) {
    leave();
    wait();
    enter();
  }

  /// Drops the SIGPIPE or SIGXFSZ that our own failed write has raised.
  void discardWriteSignals() const;

private:
  void enter();
  void leave();

  int savedErrno;
  bool isOutermost;
  std::uint64_t programsMask = 0;
};

} // namespace tickwood::runtime
