// The hint that follows an unknown name.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace foldwise {

// `; did you mean "C"?` if a valid name is close, else a list of the first few valid names.
std::string suggest_name(std::string_view unknown, std::span<const std::string> valid);

}  // namespace foldwise
