#include "tools/html/page.h"

#include "tools/html/page_text.h"

#include <algorithm>
#include <sstream>

namespace tickwood {

void writePage(std::ostream &out, const std::function<void(JsonWriter &)> &writeData) {
  std::ostringstream data;
  JsonWriter json(data);
  json.startObject();
  writeData(json);
  json.endObject();

  out << pageText() << R"(<script type="application/json" id="data">)";
  // Only `<` means anything to HTML inside a script, and JSON has it only inside strings.
  std::string_view rest = data.view();
  for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos;
       rest.remove_prefix(at + 1))
    out << rest.substr(0, at) << "\\u003c";
  out << rest << "</script>\n";
}

void writeColumn(JsonWriter &json, std::string_view name, std::size_t rows,
                 const std::function<double(std::size_t)> &valueOf) {
  std::vector<double> values(rows);
  for (std::size_t row = 0; row < rows; ++row)
    values[row] = std::round(valueOf(row));
  if (std::ranges::all_of(values, [](double value) { return value == 0; }))
    return;
  json.startArray(name);
  for (const double value : values)
    value >= 0 && value < 0x1p63 ? json.element(static_cast<std::uint64_t>(value))
                                 : json.element(value);
  json.endArray();
}

void writeTimes(JsonWriter &json, const std::string &name, std::size_t rows, std::uint32_t ranks,
                const std::function<Time(std::size_t)> &timeOf) {
  const auto mean = [&](double seconds) { return nanoseconds(ratio(seconds, ranks)); };
  writeColumn(json, name, rows, [&](auto row) { return mean(timeOf(row).seconds); });
  writeColumn(json, name + "Estimated", rows, [&](auto row) { return timeOf(row).estimated; });
  writeColumn(json, name + "Error", rows, [&](auto row) { return mean(timeOf(row).error()); });
}

void writeLabels(JsonWriter &json, const FunctionTable &functions,
                 std::span<const std::string> names, std::span<const std::string> stages) {
  const auto write = [&](std::string_view name, const Function &function) {
    json.startObject();
    json.field("name", name);
    json.field("kind", static_cast<unsigned>(function.kind));
    if (!function.signature.empty())
      json.field("signature", function.signature);
    if (!function.file.empty())
      json.field("location",
                 function.file + (function.line > 0 ? ":" + std::to_string(function.line) : ""));
    if (function.isPartial())
      json.field("partial", true);
    else if (function.folded)
      json.field("folded", true);
    json.endObject();
  };
  json.startArray("labels");
  write("All", {.kind = FunctionKind::Placeholder});
  for (FunctionIndex function = 0; function < functions.size(); ++function)
    names[function].empty() ? write("", {}) : write(names[function], functions[function]);
  for (const std::string &stage : stages)
    write(printable(stage), {.kind = FunctionKind::Stage});
  json.endArray();
}

void writeHeader(JsonWriter &json, std::span<const std::string> facts,
                 std::span<const Finding> findings) {
  json.startArray("facts");
  for (const std::string &fact : facts) {
    json.startObject();
    json.field("text", fact);
    json.endObject();
  }
  json.endArray();
  json.startArray("findings");
  for (const Finding &finding : findings) {
    json.startObject();
    json.field("before", finding.before);
    json.count("label", labelOf(finding.function));
    json.field("after", finding.after);
    json.field("warning", finding.isWarning);
    json.endObject();
  }
  json.endArray();
}

} // namespace tickwood
