#include "common/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tickwood {

std::string formatSeconds(double seconds) {
  if (seconds == 0)
    return "0";
  constexpr std::array<std::string_view, 4> units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < units.size(); ++unit)
    seconds *= 1000;
  const int decimals = static_cast<int>(seconds < 99.95) + static_cast<int>(seconds < 9.995);
  return fmt::format("{:.{}f} {}", seconds, decimals, units[unit]);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string TextTable::format() const {
  std::vector<std::size_t> widths(rows.front().size() - 1);
  for (std::size_t row = 1; row < rows.size(); ++row)
    for (std::size_t column = 0; column < widths.size(); ++column)
      if (const std::string &cell = rows[row][column]; !cell.empty())
        widths[column] = std::max({widths[column], cell.size(), rows.front()[column].size()});

  std::string text;
  for (const Row &row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      if (widths[column] > 0)
        text += fmt::format("  {:>{}}", row[column], widths[column]);
    text += fmt::format("  {}\n", row.back());
  }
  return text;
}

} // namespace tickwood
