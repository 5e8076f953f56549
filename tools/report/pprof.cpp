// Field numbers are those of profile.proto, in github.com/google/pprof.

#include "common/analysis/causes.h"
#include "common/text/error.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/listed_counters.h"

#include <protozero/pbf_writer.hpp>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cmath>
#include <map>

namespace tickwood {
namespace {

using protozero::pbf_writer;

namespace profile_field {
constexpr protozero::pbf_tag_type sampleType = 1, sample = 2, location = 4, function = 5,
                                  stringTable = 6, timeNanos = 9, durationNanos = 10, comment = 13,
                                  defaultSampleType = 14;
}

/// Compresses what it is given into one gzip stream.
class GzipWriter {
public:
  explicit GzipWriter(std::ostream &out) : out(out) {
    constexpr int gzipWindowBits = MAX_WBITS + 16;
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzipWindowBits, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
      throw Error("cannot start zlib");
  }
  GzipWriter(const GzipWriter &) = delete;
  GzipWriter &operator=(const GzipWriter &) = delete;
  ~GzipWriter() { deflateEnd(&stream); }

  void write(std::string_view bytes, int flush = Z_NO_FLUSH) {
    stream.next_in = reinterpret_cast<const Bytef *>(bytes.data());
    stream.avail_in = bytes.size();
    do {
      stream.next_out = reinterpret_cast<Bytef *>(block.data());
      stream.avail_out = block.size();
      deflate(&stream, flush);
      out.write(block.data(), block.size() - stream.avail_out);
    } while (stream.avail_out == 0);
  }

private:
  std::ostream &out;
  z_stream stream{};
  std::array<char, 65536> block{};
};

class PprofReport {
public:
  PprofReport(const Profile &profile, const View &view, std::ostream &out)
      : profile(profile), tree(profile.totals.tree), gzip(out),
        names(namesInTree(profile.functions, tree, view.names)),
        headings(profile.functions.size()) {}

  void write() {
    intern("");
    writeSampleTypes();
    for (const FunctionIndex function : calledFunctions(profile.functions, tree))
      headings[function] =
          locationOf(function, profile.functions[function].file, profile.functions[function].line);
    for (PathIndex path = 1; path < tree.size(); ++path)
      writeSamples(path);
    message.add_int64(profile_field::timeNanos,
                      nanoseconds(static_cast<double>(profile.run.startTime)));
    message.add_int64(profile_field::durationNanos, nanoseconds(profile.totals.wallTime.max));
    message.add_int64(profile_field::comment, intern(profile.run.command));
    flush(Z_FINISH);
  }

private:
  static std::int64_t nanoseconds(double seconds) { return std::llround(seconds * 1e9); }

  void flush(int mode = Z_NO_FLUSH) {
    gzip.write(pending, mode);
    pending.clear();
  }

  /// Adds to the string table, so no nested message may be open.
  std::int64_t intern(const std::string &text) {
    const auto [entry, isNew] = strings.try_emplace(text, strings.size());
    if (isNew)
      message.add_string(profile_field::stringTable, printable(text));
    return entry->second;
  }

  void writeMessage(protozero::pbf_tag_type field, std::initializer_list<std::int64_t> values) {
    pbf_writer nested(message, field);
    for (protozero::pbf_tag_type tag = 0; const std::int64_t value : values)
      nested.add_int64(++tag, value);
  }

  void writeSampleTypes() {
    const auto addType = [&](std::string_view type, const char *unit) {
      writeMessage(profile_field::sampleType, {intern(std::string(type)), intern(unit)});
    };
    addType("time", "nanoseconds");
    addType("calls", "count");
    const Counters whole = wholeCounters(tree);
    // pprof sums whole numbers.
    for (const auto &[counter, key, unit, combine] : listedCounters)
      if (whole[counter] > 0 && combine != Combine::Max && unit != Unit::Seconds) {
        counters.push_back(counter);
        addType(key, unit == Unit::Bytes ? "bytes" : "count");
      }
    message.add_int64(profile_field::defaultSampleType,
                      intern(profile.run.timing == Timing::Off ? "calls" : "time"));
  }

  /// In pprof a function has one file, so code from another needs an entry of its own.
  std::int64_t functionIn(FunctionIndex index, const std::string &file) {
    const auto [entry, isNew] = functionIds.try_emplace({index, file}, functionIds.size() + 1);
    if (isNew) {
      const Function &function = profile.functions[index];
      // pprof would shorten a name that equals its system name, and so merge overloads.
      const std::string symbol = function.symbol == names[index] ? "" : function.symbol;
      writeMessage(profile_field::function, {entry->second, intern(names[index]), intern(symbol),
                                             intern(file), function.line});
    }
    return entry->second;
  }

  std::int64_t locationOf(FunctionIndex index, const std::string &file, std::uint32_t number) {
    const std::int64_t function = functionIn(index, file);
    const auto [entry, isNew] = locationIds.try_emplace({function, number}, locationIds.size() + 1);
    if (isNew) {
      pbf_writer location(message, profile_field::location);
      location.add_int64(1, entry->second);
      pbf_writer line(location, 4);
      line.add_int64(1, function);
      line.add_int64(2, number);
    }
    return entry->second;
  }

  /// One for each spot. A last one, at the function's first line, has all the rest.
  void writeSamples(PathIndex path) {
    const auto &[parent, function, metrics] = tree[path];
    std::vector<std::uint64_t> stack;
    for (; path != rootPath; path = tree[path].parent)
      stack.push_back(headings[tree[path].function]);
    std::vector<Cause> spots;
    addSpots(spots, profile, metrics);
    std::int64_t rest = nanoseconds(metrics.self);
    for (const auto &[spot, self] : spots) {
      std::vector<std::int64_t> values(2 + counters.size());
      values.front() = std::min(nanoseconds(self.seconds), rest);
      rest -= values.front();
      stack.front() =
          spot->line > 0 ? locationOf(function, spot->file, spot->line) : headings[function];
      writeSample(stack, values, *spot);
    }
    std::vector values{rest, static_cast<std::int64_t>(metrics.calls)};
    for (const Counter counter : counters)
      values.push_back(std::llround(metrics.counters[counter]));
    stack.front() = headings[function];
    writeSample(stack, values, {});
  }

  void writeSample(std::span<const std::uint64_t> stack, std::span<const std::int64_t> values,
                   const Spot &spot) {
    std::vector<std::pair<std::int64_t, std::int64_t>> labels;
    for (const auto &[key, text] :
         {std::pair{"outside", &spot.outside}, {"library", &spot.library}})
      if (!text->empty())
        labels.emplace_back(intern(key), intern(*text));
    {
      pbf_writer sample(message, profile_field::sample);
      sample.add_packed_uint64(1, stack.begin(), stack.end());
      sample.add_packed_int64(2, values.begin(), values.end());
      for (const auto &[key, text] : labels) {
        pbf_writer label(sample, 3);
        label.add_int64(1, key);
        label.add_int64(2, text);
      }
    }
    flush();
  }

  const Profile &profile;
  const CallTree &tree;
  GzipWriter gzip;
  std::vector<std::string> names;
  std::vector<std::uint64_t> headings; ///< The location at which each function starts.
  std::map<std::pair<FunctionIndex, std::string_view>, std::int64_t> functionIds;
  std::map<std::pair<std::int64_t, std::uint32_t>, std::int64_t> locationIds;
  std::string pending;
  pbf_writer message{pending};
  std::unordered_map<std::string, std::int64_t> strings;
  std::vector<Counter> counters;
};

} // namespace

void writePprof(const Profile &profile, const View &view, std::ostream &out) {
  PprofReport(profile, view, out).write();
}

} // namespace tickwood
