// NVTX's headers call a tool through tables of functions, which the tool fills in. The layouts and
// numbers here are from nvtxTypes.h and nvToolsExt.h of version 3.

#include "runtime/sources/labels.h"
#include "runtime/state/process.h"

#include <bit>

namespace tickwood::runtime {
namespace {

struct NvtxAttributes {
  enum Type : std::int32_t { Narrow = 1, Wide, Registered };

  std::array<std::uint32_t, 8> versionCategoryColourAndPayload;
  Type type;
  const void *message;
};

using NvtxSlot = void (**)();

struct NvtxCallbacks {
  static constexpr std::uint32_t id = 1;
  enum Module : int { Core = 1, Domains = 5 };

  std::size_t size;
  int (*tableOf)(Module, NvtxSlot **table, unsigned *size);
};

/// The text of a message, without the heap. A long wide one is cut short.
class NvtxText {
public:
  NvtxText(const char *narrow) : text(narrow != nullptr ? narrow : "") {}
  NvtxText(const wchar_t *wide) { encode(wide); }
  NvtxText(const NvtxAttributes *event) {
    if (event == nullptr || event->message == nullptr)
      return;
    if (event->type == NvtxAttributes::Wide)
      encode(static_cast<const wchar_t *>(event->message));
    else if (event->type == NvtxAttributes::Narrow || event->type == NvtxAttributes::Registered)
      text = static_cast<const char *>(event->message);
  }
  NvtxText(const NvtxText &) = delete;

  std::string_view text;

private:
  /// As UTF-8, whatever the program's locale is.
  void encode(const wchar_t *wide) {
    std::size_t size = 0;
    for (; wide != nullptr && *wide != 0 && size + 4 <= bytes.size(); ++wide) {
      const auto code = std::bit_cast<std::uint32_t>(*wide);
      const int following = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
      bytes[size++] = static_cast<char>(
          following == 0 ? code : (0xff80 >> following) | (code >> (6 * following)));
      for (int part = following; part-- > 0;)
        bytes[size++] = static_cast<char>(0x80 | ((code >> (6 * part)) & 0x3f));
    }
    text = {bytes.data(), size};
  }

  std::array<char, 256> bytes{};
};

/// The handle of a domain or a registered string is a lasting copy of its text.
template <typename Message> const char *nvtxHandleOf(Message message) {
  const NvtxText name(message);
  const char *handle = nullptr;
  withProcess([&](Process & /*state*/) {
    static auto *texts = new std::set<std::string, std::less<>>;
    handle = texts->emplace(name.text).first->c_str();
  });
  return handle;
}

template <typename Message>
const char *registerNvtxString(const void * /*domain*/, Message message) {
  return nvtxHandleOf(message);
}

template <typename Message> int pushInDomain(const void *domain, Message message) {
  return labels::begin(reinterpret_cast<labels::Key>(domain), FunctionKind::Region,
                       NvtxText(message).text);
}

int popInDomain(const void *domain) { return labels::end(reinterpret_cast<labels::Key>(domain)); }

template <typename Message> labels::Key startInDomain(const void * /*domain*/, Message message) {
  return labels::beginRange(NvtxText(message).text);
}

void endInDomain(const void * /*domain*/, labels::Key key) { labels::endRange(key); }

template <auto function, typename... Arguments> auto inDefaultDomain(Arguments... arguments) {
  return function(nullptr, arguments...);
}

/// Fills the slots from `first` on.
void fillNvtxSlots(const NvtxCallbacks &nvtx, NvtxCallbacks::Module module, unsigned first,
                   auto *...functions) {
  NvtxSlot *table = nullptr;
  unsigned size = 0;
  if (nvtx.tableOf(module, &table, &size) != 0 && first + sizeof...(functions) <= size)
    ((*table[first++] = reinterpret_cast<void (*)()>(functions)), ...);
}

} // namespace

extern "C" [[gnu::visibility("default")]] int
tickwood_attach_to_nvtx(const void *(*exportTable)(std::uint32_t)) {
  using Event = const NvtxAttributes *;
  using Narrow = const char *;
  using Wide = const wchar_t *;
  constexpr unsigned rangeStartEx = 4;
  constexpr unsigned domainRangeStartEx = 2;
  constexpr unsigned domainRegisterStringA = 10;

  const auto &nvtx = *static_cast<const NvtxCallbacks *>(exportTable(NvtxCallbacks::id));
  fillNvtxSlots(
      nvtx, NvtxCallbacks::Core, rangeStartEx, &inDefaultDomain<startInDomain<Event>, Event>,
      &inDefaultDomain<startInDomain<Narrow>, Narrow>, &inDefaultDomain<startInDomain<Wide>, Wide>,
      labels::endRange, &inDefaultDomain<pushInDomain<Event>, Event>,
      &inDefaultDomain<pushInDomain<Narrow>, Narrow>, &inDefaultDomain<pushInDomain<Wide>, Wide>,
      +[] { return popInDomain(nullptr); });
  fillNvtxSlots(nvtx, NvtxCallbacks::Domains, domainRangeStartEx, &startInDomain<Event>,
                endInDomain, &pushInDomain<Event>, popInDomain);
  fillNvtxSlots(nvtx, NvtxCallbacks::Domains, domainRegisterStringA, &registerNvtxString<Narrow>,
                &registerNvtxString<Wide>, &nvtxHandleOf<Narrow>, &nvtxHandleOf<Wide>);
  return 1;
}

} // namespace tickwood::runtime
