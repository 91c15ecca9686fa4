// Finds the class that a user's text names.
#pragma once

#include <algorithm>
#include <foldwise/sdk/number.hpp>
#include <functional>

namespace foldwise::sdk {

// True if the texts are equal or spell the same number, as "1" and "1.0" do. Codes such as "007",
// and integers too long for a double, equal only themselves.
inline bool same_label(std::string_view a, std::string_view b) {
  const auto quantity = [](std::string_view text) {
    const bool padded = text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
    const std::optional<double> number = padded ? std::nullopt : number_in(text);
    return number && std::abs(*number) < 0x1p53 ? number : std::nullopt;
  };
  return a == b || (quantity(a).has_value() && quantity(a) == quantity(b));
}

// The position of `text` among the labels or, failing that, of the first that is the same label.
template <class Labels, class TextOf = std::identity>
std::optional<size_t> find_label(const Labels& labels, std::string_view text, TextOf text_of = {}) {
  auto found = std::ranges::find(labels, text, text_of);
  if (found == labels.end())
    found = std::ranges::find_if(labels, std::bind_front(same_label, text), text_of);
  if (found == labels.end()) return std::nullopt;
  return found - labels.begin();
}

}  // namespace foldwise::sdk
