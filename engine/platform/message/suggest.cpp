#include "engine/platform/message/suggest.hpp"

#include <algorithm>
#include <foldwise/sdk/ascii.hpp>
#include <numeric>
#include <vector>

namespace foldwise {
namespace {

constexpr size_t kMaxComparedLength = 128;
constexpr size_t kMaxListed = 12;

// Levenshtein distance, ignoring ASCII case.
size_t compute_edit_distance(std::string_view a, std::string_view b) {
  a = a.substr(0, kMaxComparedLength);
  b = b.substr(0, kMaxComparedLength);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced =
          diagonal + (sdk::ascii_lower(letter) == sdk::ascii_lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_name(std::string_view unknown, std::span<const std::string> valid) {
  const std::string* nearest = nullptr;
  size_t min_distance = std::min(unknown.size(), 2 + unknown.size() / 4 + 1);
  for (const std::string& name : valid) {
    const size_t distance = compute_edit_distance(unknown, name);
    if (distance < min_distance) {
      min_distance = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return "; did you mean \"" + *nearest + "\"?";
  std::string list;
  for (const std::string& name : valid.first(std::min(valid.size(), kMaxListed))) {
    list += (list.empty() ? "; the choices are \"" : ", \"") + name + '"';
  }
  if (valid.size() > kMaxListed) {
    list += " and " + std::to_string(valid.size() - kMaxListed) + " more";
  }
  return list;
}

}  // namespace foldwise
