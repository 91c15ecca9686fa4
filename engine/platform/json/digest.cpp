#include "engine/platform/json/digest.hpp"

#include <xxhash.h>

#include <map>

#include "engine/platform/json/json.hpp"

namespace foldwise {

Digest Digest::with_bytes(std::string_view bytes) const {
  const XXH128_hash_t digest = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> words{low, high, digest.low64, digest.high64};
  const XXH128_hash_t chained = XXH3_128bits(words.data(), sizeof(words));
  return {chained.low64, chained.high64};
}

Digest Digest::with_json(const Json& value) const {
  if (value.is_number_float()) return with(value.get<double>());
  if (value.is_number()) return with('i').with(value.get<int64_t>());
  if (value.is_string()) return with('s').with_bytes(value.get_ref<const std::string&>());
  if (value.is_boolean()) return with(value.get<bool>() ? 't' : 'f');
  if (value.is_null()) return with('n');
  return with('c').with_bytes(to_text(value));
}

Digest digest_object_excluding(const Json& object, std::initializer_list<std::string_view> names) {
  std::map<std::string_view, const Json*> sorted;
  for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) sorted[name] = &value;
  for (const std::string_view name : names) sorted.erase(name);
  Digest digest;
  for (const auto& [name, value] : sorted) digest = digest.with_bytes(name).with_json(*value);
  return digest;
}

}  // namespace foldwise
