// A stable partition without branches.
#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

namespace foldwise::tree_building {

// Appends each item(i) to `out_true` if predicate(i, item), otherwise to `out_false`, and returns
// the count of the former. `out_false` may be nullptr, and either output may alias the input. Loads
// are batched so that they do not wait for the addresses of earlier stores.
template <class Item, class Predicate, class OutTrue, class OutFalse>
[[gnu::always_inline]] inline size_t stable_partition_copy(size_t count, Item item,
                                                           Predicate predicate, OutTrue out_true,
                                                           OutFalse out_false) {
  size_t true_count = 0;
  const auto partition_batch = [&]<size_t kCount>(size_t first) {
    std::array<decltype(item(0)), kCount> items;
    std::array<size_t, kCount> matches;
#pragma GCC unroll 8
    for (size_t k = 0; k < kCount; ++k) {
      items[k] = item(first + k);
      matches[k] = predicate(first + k, items[k]) ? 1 : 0;
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < kCount; ++k) {
      out_true[true_count] = items[k];
      if constexpr (!std::is_null_pointer_v<OutFalse>) out_false[first + k - true_count] = items[k];
      true_count += matches[k];
    }
  };
  size_t i = 0;
  for (; i + 8 <= count; i += 8) partition_batch.template operator()<8>(i);
  for (; i < count; ++i) partition_batch.template operator()<1>(i);
  return true_count;
}

}  // namespace foldwise::tree_building
