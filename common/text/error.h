#pragma once

#include <stdexcept>

namespace tickwood {

/// A failure whose message is written for the user and names the cause.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace tickwood
