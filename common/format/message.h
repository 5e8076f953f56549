#pragma once

#include "common/text/error.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <concepts>
#include <ranges>
#include <string>

// Structures as protobuf messages. One list of field numbers serves the writer and the reader:
//
//   void fields(Is<Point> auto &point, auto &&field) { field(1, point.x); field(2, point.y); }
//
// It must stand in this namespace, where the type of `field` lets the compiler find it.

namespace tickwood::schema {

template <typename Message, typename Type>
concept Is = std::same_as<std::remove_const_t<Message>, Type>;

/// A map of entries by their `id`, which is stored as a list of them.
template <typename Table>
concept IsById = requires { typename Table::mapped_type; };

/// Its message is only the cause.
class Malformed : public Error {
public:
  using Error::Error;
};

inline void require(bool condition, const char *cause) {
  if (!condition)
    throw Malformed(cause);
}

/// Integers are always written, since protozero would drop an empty message from its list.
class FieldWriter {
public:
  explicit FieldWriter(protozero::pbf_writer &message) : message(message) {}

  template <typename Value> void operator()(protozero::pbf_tag_type tag, const Value &value) {
    if constexpr (std::is_same_v<Value, double>) {
      if (value != 0)
        message.add_double(tag, value);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      message.add_uint64(tag, static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      if (!value.empty())
        message.add_string(tag, value);
    } else if constexpr (requires { elementsOf(value, *this); }) {
      (*this)(tag, elementsOf(value, *this));
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      for (const double element : value)
        message.add_double(tag, element);
    } else if constexpr (IsById<Value>) {
      for (const auto &[id, entry] : value)
        (*this)(tag, entry);
    } else if constexpr (std::ranges::range<Value>) {
      for (const auto &element : value)
        (*this)(tag, element);
    } else {
      protozero::pbf_writer nested(message, tag);
      fields(value, FieldWriter(nested));
    }
  }

private:
  protozero::pbf_writer &message;
};

class FieldReader {
public:
  /// Skips the fields that it does not know. Throws Malformed.
  template <typename Message>
  static void readMessage(std::string_view bytes, Message &message) try {
    for (FieldReader reader(bytes); reader.field.next();) {
      reader.pending = reader.field.tag();
      fields(message, reader);
      if (reader.pending != 0)
        reader.field.skip();
    }
  } catch (const protozero::exception &error) {
    throw Malformed(error.what());
  }

  void operator()(protozero::pbf_tag_type tag, auto &value) {
    if (tag != pending)
      return;
    pending = 0;
    read(value);
  }

  /// Reads the field at which it stands; a repeated one is appended.
  template <typename Value> void read(Value &value) {
    if constexpr (std::is_same_v<Value, double>) {
      // Far above any real time or count, and low enough that sums and squares stay finite.
      constexpr double maxFigure = 1e40;
      expect(protozero::pbf_wire_type::fixed64);
      value = field.get_double();
      require(value >= 0 && value <= maxFigure, "a time or count is negative or out of range");
    } else if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(readInteger(static_cast<std::uint64_t>(lastValue(value, *this))));
    } else if constexpr (std::is_integral_v<Value>) {
      value = static_cast<Value>(readInteger(std::numeric_limits<Value>::max()));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = readBytes();
    } else if constexpr (requires { addElement(value, *this); }) {
      addElement(value, *this);
    } else if constexpr (IsById<Value>) {
      typename Value::mapped_type entry;
      read(entry);
      value.try_emplace(value.end(), entry.id, std::move(entry));
    } else if constexpr (std::ranges::range<Value>) {
      read(value.emplace_back());
    } else {
      readMessage(readBytes(), value);
    }
  }

private:
  explicit FieldReader(std::string_view bytes) : field(bytes.data(), bytes.size()) {}

  void expect(protozero::pbf_wire_type type) const {
    require(field.wire_type() == type, "a field has the wrong type");
  }

  std::uint64_t readInteger(std::uint64_t max) {
    expect(protozero::pbf_wire_type::varint);
    const std::uint64_t value = field.get_uint64();
    require(value <= max, "a number is out of range");
    return value;
  }

  std::string_view readBytes() {
    expect(protozero::pbf_wire_type::length_delimited);
    const protozero::data_view bytes = field.get_view();
    return {bytes.data(), bytes.size()};
  }

  protozero::pbf_reader field;
  protozero::pbf_tag_type pending = 0;
};

std::string encode(const auto &message) {
  std::string bytes;
  protozero::pbf_writer writer(bytes);
  fields(message, FieldWriter(writer));
  return bytes;
}

/// Throws Malformed.
template <typename Message> Message decode(std::string_view bytes) {
  Message message;
  FieldReader::readMessage(bytes, message);
  return message;
}

} // namespace tickwood::schema
