#include "tools/trace/payloads.h"

#include "common/text/text.h"

#include <fmt/format.h>

#include <bit>

namespace tickwood::trace {
namespace {

/// Bytes past the end read as zeros.
std::uint64_t takeBigEndian(std::string_view &bytes, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t index = 0; index < size; ++index)
    value = value << 8 | (index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0);
  bytes.remove_prefix(std::min(size, bytes.size()));
  return value;
}

/// Where a packed string has its length, an unpacked one has letters, which read as far too long.
std::string takeString(std::string_view &bytes) {
  std::string_view rest = bytes;
  const std::uint64_t length = takeBigEndian(rest, 2);
  const std::string_view text = length <= rest.size() ? rest.substr(0, length) : bytes;
  bytes = rest.substr(std::min<std::size_t>(length, rest.size()));
  return printable(text.substr(0, text.find('\0')));
}

std::optional<std::string> takeValue(char token, std::string_view &bytes) {
  switch (token) {
  case 's':
    return takeString(bytes);
  case 'h':
    return fmt::to_string(static_cast<std::int16_t>(takeBigEndian(bytes, 2)));
  case 'd':
    return fmt::to_string(static_cast<std::int32_t>(takeBigEndian(bytes, 4)));
  case 'l':
    return fmt::to_string(static_cast<std::int64_t>(takeBigEndian(bytes, 8)));
  case 'x':
    return fmt::format("{:#x}", takeBigEndian(bytes, 4));
  case 'X':
    return fmt::format("{:#x}", takeBigEndian(bytes, 8));
  case 'e':
    return fmt::to_string(
        std::bit_cast<float>(static_cast<std::uint32_t>(takeBigEndian(bytes, 4))));
  case 'E':
    return fmt::to_string(std::bit_cast<double>(takeBigEndian(bytes, 8)));
  default:
    return std::nullopt;
  }
}

} // namespace

std::vector<Detail> decodeArguments(std::span<const std::string> label,
                                    std::span<const std::uint64_t> values) {
  std::vector<Detail> details;
  for (std::size_t index = 0; index < std::min(label.size(), values.size()); ++index) {
    const std::string &text = label[index];
    Detail &detail = details.emplace_back(Detail{text.substr(text.empty() ? 0 : 1), values[index]});
    if (text.starts_with(Signed))
      detail.value = static_cast<std::int64_t>(values[index]);
    else if (text.starts_with(Real))
      detail.value = std::bit_cast<double>(values[index]);
    else if (text.starts_with(Address))
      detail.value = Detail::Pointer{values[index]};
  }
  return details;
}

std::string formatUserPayload(std::string_view format, std::string_view bytes) {
  if (format.empty())
    return takeString(bytes);
  std::string text;
  for (std::size_t at = 0; at < format.size(); ++at) {
    const bool isToken = format[at] == '%' && at + 1 < format.size();
    if (const auto value = isToken ? takeValue(format[at + 1], bytes) : std::nullopt) {
      text += *value;
      ++at;
    } else {
      text += format[at];
    }
  }
  return text;
}

} // namespace tickwood::trace
