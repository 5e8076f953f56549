// Defines MPI_X and PMPI_X for each row of calls.def. Fortran bindings end in one or the other, so
// these cover them all, with arguments that MPI has already converted.
//
// Arguments arrive as whole words, so that they survive another MPI's handles.

#include "runtime/hooks/library_calls.h"
#include "runtime/mpi/handlers.h"
#include "runtime/trace/link.h"

#include <atomic>

#include <dlfcn.h>

namespace tickwood::mpi {
namespace {

using Word = std::uintptr_t;

/// The call path of this thread's innermost MPI call. While it is the current path, the caller is
/// MPI itself. A flag would hide the program's callbacks, and stay set if one of them threw.
[[gnu::tls_model("initial-exec")]] constinit thread_local const runtime::Strip *pathInMpi = nullptr;

constinit std::atomic<bool> understandsArguments = false;

/// The definition that a wrapper hides.
class Hidden {
public:
  constexpr explicit Hidden(const char *symbol) : symbol(symbol) {}

  void *address() {
    void *found = cached.load(std::memory_order_acquire);
    return found != nullptr ? found : find();
  }

private:
  [[gnu::noinline]] void *find() {
    understandsArguments = isExpectedMpi();
    return cached = dlsym(RTLD_NEXT, symbol);
  }

  const char *symbol;
  std::atomic<void *> cached = nullptr;
};

template <typename Type> Type fromWord(Word word) {
  if constexpr (std::is_pointer_v<Type>)
    return reinterpret_cast<Type>(word); // NOLINT(performance-no-int-to-ptr)
  else
    return static_cast<Type>(word);
}

template <typename... Parameters>
int handleTyped(auto handler, int (*call)(Parameters...), auto... words) {
  return handler(call, fromWord<Parameters>(words)...);
}

template <typename Signature, auto handler, Waits How, typename... Words>
[[gnu::noinline, gnu::flatten]] int intercept(abi::Descriptor &descriptor, Hidden &hidden,
                                              Words... words) {
  using Handler = std::remove_const_t<decltype(handler)>;
  void *address = hidden.address();
  const auto forward = reinterpret_cast<int (*)(Words...)>(address);
  const auto handle = [&] {
    if constexpr (isUntyped<Handler>)
      return handler(forward, words...);
    else
      return understandsArguments
                 ? handleTyped(handler, reinterpret_cast<Signature *>(address), words...)
                 : forward(words...);
  };
  const runtime::Strip *outerPath = pathInMpi;
  if (outerPath != nullptr && outerPath->path == tickwood_thread.position.cursor->path)
    return runsInsideMpi<Handler> ? handle() : forward(words...);

  const Word token = runtime::beginCall(descriptor);
  pathInMpi = tickwood_thread.position.cursor;
  if (runtime::tracing::Buffer *events = tickwood_thread.events) [[unlikely]]
    events->callStart = tickwood_trace_now();
  return endAfter<How>(token, [&] {
    const int result = handle();
    pathInMpi = outerPath;
    return result;
  });
}

template <typename... Parameters> constexpr int parameterCount(int (*)(Parameters...)) {
  return sizeof...(Parameters);
}

} // namespace

// WORDS(3, Word) is `Word a, Word b, Word c`, and WORDS(3, ) is `a, b, c`.
#define WORDS(count, type) WORDS_OF(count, type)
#define WORDS_OF(count, type) WORDS_##count(type)
#define WORDS_0(type)
#define WORDS_1(type) type a
#define WORDS_2(type) WORDS_1(type), type b
#define WORDS_3(type) WORDS_2(type), type c
#define WORDS_4(type) WORDS_3(type), type d
#define WORDS_5(type) WORDS_4(type), type e
#define WORDS_6(type) WORDS_5(type), type f
#define WORDS_7(type) WORDS_6(type), type g
#define WORDS_8(type) WORDS_7(type), type h
#define WORDS_9(type) WORDS_8(type), type i
#define WORDS_10(type) WORDS_9(type), type j
#define WORDS_11(type) WORDS_10(type), type k
#define WORDS_12(type) WORDS_11(type), type l
#define WORDS_13(type) WORDS_12(type), type m

#define ONE_MORE(count) AFTER(count)
#define AFTER(count) AFTER_##count
#define AFTER_5 6
#define AFTER_6 7
#define AFTER_7 8
#define AFTER_8 9
#define AFTER_9 10
#define AFTER_10 11
#define AFTER_12 13

/// Starts the definition of an exported symbol, whose declaration in mpi.h has other types.
#define EXPORT(result, symbol, ...)                                                                \
  [[gnu::visibility("default")]] result wrap##symbol(__VA_ARGS__) asm(#symbol);                    \
  result wrap##symbol(__VA_ARGS__)

#define WRAPPER(symbol, name, count, handler)                                                      \
  EXPORT(int, symbol, WORDS(count, Word)) {                                                        \
    static constinit Hidden hidden(#symbol);                                                       \
    return [](auto... words) {                                                                     \
      return intercept<decltype(PMPI_##name), handler, waitsOf(#name)>(                            \
          descriptorOf##name.descriptor, hidden, words...);                                        \
    }(WORDS(count, ));                                                                             \
  }

#define CALL(name, count, handler)                                                                 \
  static_assert(parameterCount(PMPI_##name) == (count));                                           \
  namespace {                                                                                      \
  constinit runtime::NamedDescriptor descriptorOf##name("MPI_" #name, FunctionKind::Mpi);          \
  }                                                                                                \
  WRAPPER(MPI_##name, name, count, handler)                                                        \
  WRAPPER(PMPI_##name, name, count, handler)

#if MPI_VERSION >= 4
#define SINCE_MPI_4(...) __VA_ARGS__
#else
#define SINCE_MPI_4(...)
#endif

#define SIZED(name, count, handler)                                                                \
  CALL(name, count, handler) SINCE_MPI_4(CALL(name##_c, count, handler))

#include "runtime/mpi/calls.def"

// A Fortran program names none of the above, so the linker would drop this library. These keep it.
#define FORTRAN_ENTRY(symbol, count)                                                               \
  EXPORT(void, symbol, WORDS(count, Word)) {                                                       \
    reinterpret_cast<decltype(&wrap##symbol)>(dlsym(RTLD_NEXT, #symbol))(WORDS(count, ));          \
  }

FORTRAN_ENTRY(mpi_init_, 1)
FORTRAN_ENTRY(mpi_init_f08_, 1)
FORTRAN_ENTRY(mpi_init_thread_, 3)
FORTRAN_ENTRY(mpi_init_thread_f08_, 3)

} // namespace tickwood::mpi
