#include "common/analysis/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace tickwood {
namespace {

constexpr std::size_t maxIndentation = 200;

int decimalsOf(double value) {
  return static_cast<int>(value < 99.95) + static_cast<int>(value < 9.995);
}

std::string threeDigits(double value, std::string_view unit) {
  return fmt::format("{:.{}f} {}", value, decimalsOf(value), unit);
}

/// `value` in the first of `units` in which it is below 1000. The first is `step` times its own.
std::string scaled(double value, double step, std::span<const std::string_view> units) {
  std::size_t unit = 0;
  for (value /= step; value >= 999.5 && unit + 1 < units.size(); ++unit)
    value /= step;
  return threeDigits(value, units[unit]);
}

} // namespace

std::string formatSeconds(double seconds) {
  if (std::abs(seconds) < 5e-12) // Rounding can leave this much of a difference.
    return "0";
  constexpr std::array<std::string_view, 4> units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < units.size(); ++unit)
    seconds *= 1000;
  return threeDigits(seconds, units[unit]);
}

std::string formatTime(const Time &time, std::uint32_t ranks) {
  return (time.estimated ? "~" : "") + formatSeconds(time.seconds / std::max(ranks, 1U));
}

std::string formatCount(double count) {
  constexpr std::array<std::string_view, 6> prefixes{"k", "M", "G", "T", "P", "E"};
  if (count >= 99999.5)
    return scaled(count, 1000, prefixes);
  if (count == 0)
    return {};
  const bool isWhole = count >= 1000 || count == static_cast<int>(count);
  return fmt::format("{:.{}f}", count, isWhole ? 0 : 1);
}

std::string formatBytes(double bytes) {
  constexpr std::array<std::string_view, 6> units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes >= 1024)
    return scaled(bytes, 1024, units);
  return bytes > 0 ? fmt::format("{:.0f} B", bytes) : "";
}

std::string formatShare(double part, double whole) {
  return whole > 0 ? fmt::format("{:.1f}", 100 * part / whole) : "";
}

std::string formatRatio(double value) {
  return value == 0 ? "0" : fmt::format("{:.{}f}", value, decimalsOf(value) + (value < 1 ? 1 : 0));
}

std::string formatChange(double before, double after) {
  if (before <= 0)
    return after > 0 ? "new" : "+0.0%";
  const double factor = after / before;
  if (factor > 1000)
    return ">1000x";
  return factor >= 10 ? fmt::format("{:.0f}x", factor)
                      : fmt::format("{:+.1f}%", 100 * (factor - 1));
}

std::string indentation(std::size_t columns) {
  return std::string(std::min(columns, maxIndentation), ' ');
}

std::string inked(std::string_view text, Ink ink, bool colour) {
  if (!colour || ink == Ink::Plain)
    return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(ink), text);
}

std::string heading(std::string_view title, bool colour) {
  return '\n' + inked(title, Ink::Bold, colour) + '\n';
}

bool isColourAllowed() {
  const char *refusal = std::getenv("NO_COLOR");
  const char *terminal = std::getenv("TERM");
  return (refusal == nullptr || *refusal == '\0') && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string TextTable::format(bool colour) const {
  const Row &headings = rows.front().first;
  std::vector<std::size_t> widths(headings.size() - 1);
  for (const auto &[row, ink] : std::span(rows).subspan(1))
    for (std::size_t column = 0; column < widths.size(); ++column)
      if (!row[column].empty())
        widths[column] = std::max({widths[column], row[column].size(), headings[column].size()});

  std::string text;
  std::string line;
  for (const auto &[row, ink] : rows) {
    line.clear();
    for (std::size_t column = 0; column < widths.size(); ++column)
      if (widths[column] > 0)
        line.append(2 + widths[column] - row[column].size(), ' ').append(row[column]);
    text.append(inked(line.append("  ").append(row.back()), ink, colour)).append("\n");
  }
  return text;
}

} // namespace tickwood
