#pragma once

#include "common/text/text.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <concepts>
#include <ostream>

namespace tickwood {

/// Streams one JSON value, in valid UTF-8 whatever it is given.
class JsonWriter {
public:
  explicit JsonWriter(std::ostream &out) : out(out) {}

  void startObject() { writer.StartObject(); }
  void startObject(std::string_view name) { key(name).StartObject(); }
  void endObject() {
    writer.EndObject();
    drain();
  }
  void startArray(std::string_view name) { key(name).StartArray(); }
  void startArray() { writer.StartArray(); }
  void endArray() {
    writer.EndArray();
    drain();
  }

  void field(std::string_view name, std::same_as<bool> auto value) { key(name).Bool(value); }
  void field(std::string_view name, std::signed_integral auto value) { key(name).Int64(value); }
  template <std::unsigned_integral T>
    requires(!std::same_as<T, bool>)
  void field(std::string_view name, T value) {
    key(name).Uint64(value);
  }
  void field(std::string_view name, double value) {
    key(name);
    element(value);
  }
  void field(std::string_view name, std::string_view value) {
    key(name);
    element(value);
  }
  /// A whole number that is kept as a double.
  void count(std::string_view name, double value) {
    value < 0x1p63 && value == std::trunc(value) ? field(name, static_cast<std::uint64_t>(value))
                                                 : field(name, value);
  }

  void element(std::unsigned_integral auto value) { writer.Uint64(value); }
  void element(double value) { std::isfinite(value) ? writer.Double(value) : writer.Null(); }
  void element(std::string_view value) {
    const std::string text = printable(value);
    writer.String(text.data(), text.size());
  }

private:
  using Writer = rapidjson::Writer<rapidjson::StringBuffer>;
  static constexpr std::size_t blockSize = 65536;

  void drain() {
    if (buffer.GetSize() >= blockSize || writer.IsComplete()) {
      out.write(buffer.GetString(), static_cast<std::streamsize>(buffer.GetSize()));
      buffer.Clear();
    }
  }

  Writer &key(std::string_view name) {
    writer.Key(name.data(), name.size());
    return writer;
  }

  std::ostream &out;
  rapidjson::StringBuffer buffer;
  Writer writer{buffer};
};

} // namespace tickwood
