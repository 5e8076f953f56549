// NVTX's headers call a tool through tables of functions, which the tool fills in. The layouts and
// numbers here are from nvtxTypes.h and nvToolsExt.h of version 3.

#include "runtime/sources/labels.h"
#include "runtime/state/process.h"

#include <rapidjson/stream.h>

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

constexpr std::size_t bytesPerCharacter = 4;

/// The C library's conversions would follow the program's locale.
std::string_view writeUtf8(std::wstring_view wide, char *room) {
  constexpr char32_t lastCharacter = 0x10ffff;
  rapidjson::InsituStringStream bytes(room);
  bytes.PutBegin();
  for (const char32_t character : wide)
    rapidjson::UTF8<>::Encode(bytes, std::min(character, lastCharacter));
  return {room, bytes.PutEnd(room)};
}

std::string utf8Of(const char *narrow) { return narrow; }

std::string utf8Of(std::wstring_view wide) {
  std::string room(bytesPerCharacter * wide.size(), '\0');
  return std::string(writeUtf8(wide, room.data()));
}

/// The handle of a domain or a registered string is a lasting copy of its text.
template <typename Message> const char *nvtxHandleOf(Message message) {
  const char *handle = "";
  if (message != nullptr)
    withProcess([&](Process & /*state*/) {
      static auto *texts = new std::set<std::string>;
      handle = texts->insert(utf8Of(message)).first->c_str();
    });
  return handle;
}

/// The text of a message. Only a long wide one needs the heap, and so the process's lock.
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
  void encode(const wchar_t *wide) {
    const std::wstring_view whole = wide != nullptr ? wide : L"";
    text = bytesPerCharacter * whole.size() <= room.size() ? writeUtf8(whole, room.data())
                                                           : nvtxHandleOf(wide);
  }

  std::array<char, 256> room{};
};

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
