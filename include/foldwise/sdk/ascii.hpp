// Letter case that does not follow the host program's locale.
#pragma once

#include <cstdint>

namespace foldwise::sdk {

// An object, so that algorithms inline it.
inline constexpr auto ascii_lower = [](char c) {
  return static_cast<uint8_t>(c - 'A') < 26 ? static_cast<char>(c - 'A' + 'a') : c;
};

}  // namespace foldwise::sdk
