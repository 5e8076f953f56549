#pragma once

namespace tickwood::runtime {

/// A value that one thread changes while others may look. Each access is one plain instruction.
template <typename Value> class Relaxed {
public:
  constexpr Relaxed(Value initial = {}) : value(initial) {}
  Relaxed(const Relaxed &) = delete;

  [[gnu::always_inline]] Value get() const { return __atomic_load_n(&value, __ATOMIC_RELAXED); }
  [[gnu::always_inline]] operator Value() const { return get(); }
  [[gnu::always_inline]] Value operator->() const { return get(); }

  [[gnu::always_inline]] Relaxed &operator=(Value next) {
    __atomic_store_n(&value, next, __ATOMIC_RELAXED);
    return *this;
  }
  [[gnu::always_inline]] Relaxed &operator=(const Relaxed &other) {
    *this = other.get();
    return *this;
  }
  [[gnu::always_inline]] void operator+=(Value addend) { *this = get() + addend; }
  /// For a sum that several threads add to.
  [[gnu::always_inline]] void addBesideOthers(Value addend) {
    __atomic_fetch_add(&value, addend, __ATOMIC_RELAXED);
  }
  /// Returns whether it was `expected`.
  bool replace(Value expected, Value next) {
    return __atomic_compare_exchange_n(&value, &expected, next, /*weak=*/false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
  }

private:
  Value value;
};

/// Keeps the compiler from reordering accesses in a way that a signal handler could see.
[[gnu::always_inline]] inline void signalFence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

} // namespace tickwood::runtime
