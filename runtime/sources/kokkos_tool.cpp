// Kokkos looks for a tool only in a library that a variable names, but a program may also set the
// callbacks itself, as this does before Kokkos starts. A tool that the user has chosen then
// replaces them.

#include "runtime/sources/kokkos_tool.h"

#include "common/text/text.h"
#include "runtime/hooks/library_calls.h"
#include "runtime/sources/labels.h"

#include <fmt/format.h>

// From Kokkos's tool interface, version 3.5 and later. The linker exports these functions from a
// program that holds them, since the runtime refers to them.
// NOLINTBEGIN(readability-identifier-naming)

struct Kokkos_Profiling_SpaceHandle {
  std::array<char, 64> name;
};

struct Kokkos_Tools_ToolSettings {
  bool requiresGlobalFencing;
};

/// Kokkos keeps its size, and adds new callbacks in its padding.
struct Kokkos_Profiling_EventSet {
  std::array<const void *, 275> callbacks;
};

#pragma GCC visibility push(default)
namespace Kokkos::Tools::Experimental {

using Begin = void (*)(const char *, std::uint32_t, std::uint64_t *);
using End = void (*)(std::uint64_t);
using BeginCopy = void (*)(Kokkos_Profiling_SpaceHandle, const char *, const void *,
                           Kokkos_Profiling_SpaceHandle, const char *, const void *, std::uint64_t);

[[gnu::weak]] void set_begin_parallel_for_callback(Begin);
[[gnu::weak]] void set_end_parallel_for_callback(End);
[[gnu::weak]] void set_begin_parallel_reduce_callback(Begin);
[[gnu::weak]] void set_end_parallel_reduce_callback(End);
[[gnu::weak]] void set_begin_parallel_scan_callback(Begin);
[[gnu::weak]] void set_end_parallel_scan_callback(End);
[[gnu::weak]] void set_begin_fence_callback(Begin);
[[gnu::weak]] void set_end_fence_callback(End);
[[gnu::weak]] void set_push_region_callback(void (*)(const char *));
[[gnu::weak]] void set_pop_region_callback(void (*)());
[[gnu::weak]] void set_begin_deep_copy_callback(BeginCopy);
[[gnu::weak]] void set_end_deep_copy_callback(void (*)());
[[gnu::weak]] void set_request_tool_settings_callback(void (*)(std::uint32_t,
                                                               Kokkos_Tools_ToolSettings *));
[[gnu::weak]] Kokkos_Profiling_EventSet get_callbacks();

} // namespace Kokkos::Tools::Experimental
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)

namespace tickwood::runtime {
namespace {

namespace kokkos = Kokkos::Tools::Experimental;

// No object has these addresses.
enum KokkosKey : std::uint8_t { KokkosKernel = 1, KokkosRegion, KokkosCopy, KokkosFence };

/// Kokkos names a lambda without a label after its type. The place of its launch says more.
bool isTypeOfLambda(std::string_view label) {
  for (const std::string_view piece : {"(lambda at ", "<lambda(", "__nv_hdl_", "__nv_dl_"})
    if (label.find(piece) != notFound)
      return true;
  const std::size_t length = label.find_first_not_of("ZNKL");
  return label.starts_with('Z') && length != notFound && isDigit(label[length]) &&
         (label.find("Ul") != notFound || label.find("$_") != notFound);
}

/// Formats a name without the heap.
template <typename... Parts>
void beginKokkosLabel(KokkosKey key, fmt::format_string<Parts...> format, Parts... parts) {
  std::array<char, 256> name{};
  const auto written = fmt::format_to_n(name.data(), name.size(), format, std::move(parts)...);
  labels::begin(key, FunctionKind::Region, {name.data(), written.out});
}

void beginKokkosKernel(const char *label, std::uint32_t /*device*/, std::uint64_t * /*id*/) {
  labels::begin(KokkosKernel, FunctionKind::Kernel, isTypeOfLambda(label) ? "" : label);
}

void beginKokkosFence(const char *label, std::uint32_t /*device*/, std::uint64_t * /*id*/) {
  // Kokkos's own have whole sentences for labels.
  if (const std::string_view text = label;
      text.find("Kokkos") != notFound || text.starts_with("HostSpace"))
    labels::begin(KokkosFence, FunctionKind::Region, "Kokkos::fence");
  else
    beginKokkosLabel(KokkosFence, "Kokkos::fence [{}]", text);
}

void beginKokkosCopy(Kokkos_Profiling_SpaceHandle /*space*/, const char *to, const void * /*data*/,
                     Kokkos_Profiling_SpaceHandle /*space*/, const char *from,
                     const void * /*data*/, std::uint64_t bytes) {
  beginKokkosLabel(KokkosCopy, "Kokkos::deep_copy [{} to {}]", from, to);
  tickwood_count(Counter::CopiedBytes, bytes);
}

template <KokkosKey key, typename... Ignored> void endKokkosLabel(Ignored... /*id*/) {
  labels::end(key);
}

/// Kokkos would fence around every kernel, which a tool that the program has set may expect.
void declineFences(std::uint32_t /*count*/, Kokkos_Tools_ToolSettings *settings) {
  const auto callbacks = kokkos::get_callbacks().callbacks;
  constexpr int kindsOfKernel = 3;
  if (std::ranges::count(callbacks, reinterpret_cast<const void *>(beginKokkosKernel)) >=
      kindsOfKernel)
    settings->requiresGlobalFencing = false;
}

} // namespace

void attachToKokkos() {
  if (kokkos::set_request_tool_settings_callback == nullptr)
    return;
  kokkos::set_request_tool_settings_callback(declineFences);
  for (const auto set :
       {kokkos::set_begin_parallel_for_callback, kokkos::set_begin_parallel_reduce_callback,
        kokkos::set_begin_parallel_scan_callback})
    set(beginKokkosKernel);
  for (const auto set :
       {kokkos::set_end_parallel_for_callback, kokkos::set_end_parallel_reduce_callback,
        kokkos::set_end_parallel_scan_callback})
    set(endKokkosLabel<KokkosKernel>);
  kokkos::set_begin_fence_callback(beginKokkosFence);
  kokkos::set_end_fence_callback(endKokkosLabel<KokkosFence>);
  kokkos::set_push_region_callback(
      [](const char *name) { labels::begin(KokkosRegion, FunctionKind::Region, name); });
  kokkos::set_pop_region_callback(endKokkosLabel<KokkosRegion>);
  kokkos::set_begin_deep_copy_callback(beginKokkosCopy);
  kokkos::set_end_deep_copy_callback(endKokkosLabel<KokkosCopy>);
}

} // namespace tickwood::runtime
