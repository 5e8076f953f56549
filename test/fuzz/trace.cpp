// Any bytes are either refused with an Error, or are a timeline that every format can show.

#include "common/text/error.h"
#include "common/text/hash.h"
#include "tools/trace/cut.h"
#include "tools/trace/formats.h"
#include "tools/trace/replay.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace tickwood::trace {
namespace {

namespace fs = std::filesystem;

/// Mends sizes and checksums, or nearly no mutation would get past them.
std::string mended(std::string_view bytes) {
  std::string file;
  for (BlockHeader header{}; bytes.size() >= sizeof header;) {
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes.remove_prefix(sizeof header);
    std::string_view contents;
    if (std::bit_cast<ProcessHeader>(header).magic != ProcessHeader().magic) {
      contents = bytes.substr(0, header.size);
      bytes.remove_prefix(contents.size());
      header = headerOf(header.stream, contents);
    }
    file.append(reinterpret_cast<const char *>(&header), sizeof header).append(contents);
  }
  return file;
}

/// The bits of `choice` pick the format and the cut.
void show(const Recording &recording, std::uint64_t choice, const fs::path &directory) {
  Catalogue catalogue{recording};
  std::ostringstream out;
  std::unique_ptr<Sink> sink;
  // An archive has files for each rank, so it is slow.
  if (choice % 16 == 0 && recording.ranks <= 8)
    sink = makeOtf2Sink(catalogue, directory, "archive");
  else
    sink = (choice % 2 == 0 ? makeTextSink : makePerfettoSink)(catalogue, out);
  Cut cut;
  if (choice % 3 == 0) {
    cut.from = (choice >> 8) % 400'000'000;
    cut.to = cut.from + 1 + ((choice >> 32) % 100'000'000);
  }
  if (choice % 5 == 0)
    cut.ranks = {0};
  replay(catalogue, cut == Cut() ? *sink : *makeCutSink(catalogue, cut, *sink), cut.to);
}

} // namespace
} // namespace tickwood::trace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  using namespace tickwood::trace;
  const fs::path directory = fs::temp_directory_path() / fmt::format("fuzz-trace.{}", getpid());
  const std::uint64_t choice = tickwood::stableHash({data, size});
  fs::create_directory(directory);
  std::ofstream(directory / "input")
      << (choice % 31 == 0 ? std::string(data, size) : mended({data, size}));
  try {
    show(readRecording(directory / "input"), choice, directory);
  } catch (const tickwood::Error &) { // NOLINT(bugprone-empty-catch)
  }
  fs::remove_all(directory);
  return 0;
}
