#include "tools/report/json_causes.h"

namespace tickwood {

void writeCauses(JsonWriter &json, std::span<const Cause> spots) {
  const auto writeList = [&](std::string_view name, std::span<const Cause> causes, auto describe) {
    json.startArray(name);
    for (const auto &[spot, self] : causes) {
      json.startObject();
      describe(*spot);
      json.field("self", self.seconds);
      json.field("error", self.error());
      json.endObject();
    }
    json.endArray();
  };
  writeList("lines", byLine(spots), [&](const Spot &spot) {
    json.field("file", spot.file);
    json.field("line", spot.line);
  });
  writeList("loops", byLoop(spots), [&](const Spot &spot) {
    json.field("file", spot.loopFile);
    json.field("line", spot.loopLine);
    json.field("vectorised", spot.vectorWidth > 1);
    if (spot.vectorWidth > 1)
      json.field("width", spot.vectorWidth);
    else
      json.field("reason", spot.whyScalar.empty() ? "the compiler gave no reason" : spot.whyScalar);
  });
  writeList("outside", byOutsideSymbol(spots), [&](const Spot &spot) {
    json.field("name", spot.outside);
    json.field("library", spot.library);
  });
}

} // namespace tickwood
