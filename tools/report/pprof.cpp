// Field numbers are those of profile.proto, in github.com/google/pprof.

#include "common/text/error.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/listed_counters.h"

#include <protozero/pbf_writer.hpp>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cmath>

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
      : profile(profile), tree(profile.totals.tree), view(view), gzip(out) {}

  void write() {
    intern("");
    writeSampleTypes();
    const std::vector<std::string> names = namesInTree(profile.functions, tree, view.names);
    for (const FunctionIndex function : calledFunctions(profile.functions, tree))
      writeFunction(function, names[function]);
    for (PathIndex path = 1; path < tree.size(); ++path)
      writeSample(path);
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
    const Counters whole = pathCounters(tree)[rootPath];
    // pprof sums whole numbers.
    for (const auto &[counter, key, unit, combine] : listedCounters)
      if (whole[counter] > 0 && combine != Combine::Max && unit != Unit::Seconds) {
        counters.push_back(counter);
        addType(key, unit == Unit::Bytes ? "bytes" : "count");
      }
    message.add_int64(profile_field::defaultSampleType,
                      intern(profile.run.timing == Timing::Off ? "calls" : "time"));
  }

  /// A function and its one location share an id, which must not be 0.
  void writeFunction(FunctionIndex index, const std::string &name) {
    const Function &function = profile.functions[index];
    const std::int64_t id = index + 1;
    // pprof would shorten a name that equals its system name, and so merge overloads.
    const std::string symbol = function.symbol == name ? "" : function.symbol;
    writeMessage(profile_field::function,
                 {id, intern(name), intern(symbol), intern(function.file), function.line});
    pbf_writer location(message, profile_field::location);
    location.add_int64(1, id);
    pbf_writer line(location, 4);
    line.add_int64(1, id);
    line.add_int64(2, function.line);
  }

  void writeSample(PathIndex path) {
    const Metrics &metrics = tree[path].metrics;
    std::vector<std::uint64_t> stack;
    for (; path != rootPath; path = tree[path].parent)
      stack.push_back(tree[path].function + 1);
    std::vector values{nanoseconds(metrics.self), static_cast<std::int64_t>(metrics.calls)};
    for (const Counter counter : counters)
      values.push_back(std::llround(metrics.counters[counter]));
    {
      pbf_writer sample(message, profile_field::sample);
      sample.add_packed_uint64(1, stack.begin(), stack.end());
      sample.add_packed_int64(2, values.begin(), values.end());
    }
    flush();
  }

  const Profile &profile;
  const CallTree &tree;
  const View &view;
  GzipWriter gzip;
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
