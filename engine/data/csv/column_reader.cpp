#include "engine/data/csv/column_reader.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "engine/data/csv/short_number.hpp"
#include "engine/data/table/dates.hpp"
#include "engine/data/table/iso_date.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"
#include "engine/platform/parallel/huge_pages.hpp"

namespace foldwise {
namespace {

// Also returns false if the date depends on a day-month order or a century that `format` does not
// specify.
bool parse_date_in_format(std::string_view field, ColumnFormat format, double& value) {
  if (format.date_separator == 0 && find_date_separator(field) != 0) return false;
  value = parse_date(field, format.day_first, format.century_start).value_or(kMissing);
  return !std::isnan(value);
}

// Most columns hold plain numbers, or dates in one order. They are unambiguous, and the fast path
// parses them directly from the text. The others are dictionary-encoded for infer_typed_column.
class ColumnReader {
 public:
  ColumnReader(std::span<const Record> records, size_t field_index,
               const ParseOptions& parse_options, const ColumnRequest& request, Column& column)
      : records_(records),
        field_index_(field_index),
        parse_options_(parse_options),
        request_(request),
        na_values_(parse_options.get_na_values(request)),
        column_(column) {
    std::array<double, 4> first{};
    const auto starts_as = [&](fw_kind kind) {
      column_.kind = kind;
      if (kind == FW_KIND_DATE) {
        find_date_order();
        column_.format.century_start = parse_options_.get_century_start(request_);
      }
      return parse_fast(0, std::min(records_.size(), first.size()), first.data());
    };
    uses_fast_path_ = starts_as(request.kind.value_or(FW_KIND_NUMBER)) ||
                      (!request.kind && !request.labels && starts_as(FW_KIND_DATE));
  }

  [[nodiscard]] bool uses_fast_path() const { return uses_fast_path_; }

  void begin_pass() {
    if (uses_fast_path_) {
      column_.values = make_large_vector<double>(records_.size());
    } else {
      column_ = {};
      dictionary_.emplace(records_.size());
    }
  }

  // Reads the rows [begin, end), which lie in one StringDictionary partition. The column leaves the
  // fast path at the first field that it cannot parse.
  void read(size_t begin, size_t end) {
    if (dictionary_) {
      dictionary_->add(begin, end, [&](size_t row) { return records_[row][field_index_]; });
    } else if (uses_fast_path_ && !parse_fast(begin, end, &column_.values[begin])) {
      uses_fast_path_ = false;
    }
  }

  // The memory that end_pass needs for the dictionary entries: their hash table, and the levels
  // before and after sorting.
  [[nodiscard]] size_t estimate_level_bytes() {
    if (!dictionary_) return 0;
    constexpr size_t kBytesPerEntry = 64;
    constexpr size_t kBytesPerLevel = 64;
    const std::vector<DictionaryEntry>& entries = dictionary_->get_entries();
    size_t bytes = entries.size() * kBytesPerEntry;
    if (request_.summary) return bytes;
    for (const DictionaryEntry& entry : entries) bytes += kBytesPerLevel + entry.text.size();
    return bytes;
  }

  // Returns whether the column is read; if not, it needs another pass.
  bool end_pass(const Table& table) {
    if (!dictionary_) return uses_fast_path_;
    column_ = infer_typed_column(std::move(*dictionary_), request_, parse_options_, table);
    dictionary_.reset();
    return true;
  }

 private:
  // Takes the day-month order from the option, or from an unambiguous date in an evenly spaced
  // sample of rows.
  void find_date_order() {
    constexpr size_t kSampleSize = 64;
    for (size_t row = 0; row < records_.size(); row += records_.size() / kSampleSize + 1) {
      const std::string_view field = trim(records_[row][field_index_]);
      const char separator = na_values_.matches(field) ? '\0' : find_date_separator(field);
      if (separator == 0) continue;
      const bool day_fits = parse_date(field, true).has_value();
      if (!parse_options_.day_first && day_fits == parse_date(field, false).has_value()) continue;
      column_.format = {.date_separator = separator,
                        .day_first = parse_options_.day_first.value_or(day_fits)};
      return;
    }
  }

  // False at the first field that `parse` rejects and is not missing.
  template <class Parse>
  bool parse_rows(size_t begin, size_t end, double* values, Parse parse) const {
    const Record* const records = records_.data();
    const size_t field_index = field_index_;
    for (size_t row = begin; row < end; ++row) {
      std::string_view field = records[row][field_index];
      if (parse(field, values[row - begin])) continue;
      field = trim(field);
      values[row - begin] = kMissing;
      if (!is_na_marker(field) && !na_values_.matches(field) && !parse(field, values[row - begin]))
        return false;
    }
    return true;
  }

  bool parse_fast(size_t begin, size_t end, double* values) const {
    if (column_.kind == FW_KIND_DATE) {
      const ColumnFormat format = column_.format;
      return parse_rows(begin, end, values,
                        [&](std::string_view field, double& value) __attribute__((always_inline)) {
                          if (na_values_.matches(field)) return false;
                          return parse_iso_date(field, value) ||
                                 parse_date_in_format(field, format, value);
                        });
    }
    const auto parse = [decimal = parse_options_.get_decimal_mark(request_)](std::string_view field,
                                                                             double& value) {
      return parse_short_number(field, decimal, value) || parse_plain_number(field, decimal, value);
    };
    if (column_.kind != FW_KIND_NUMBER || !parse_rows(begin, end, values, parse)) return false;
    na_values_.replace_with_nan({values, end - begin});
    return !scan_values({values, end - begin}).out_of_range;
  }

  std::span<const Record> records_;
  size_t field_index_;
  const ParseOptions& parse_options_;
  const ColumnRequest& request_;
  const NaValues& na_values_;
  Column& column_;
  std::atomic<bool> uses_fast_path_;
  std::optional<StringDictionary> dictionary_;
};

// One pass over the text, in tiles of rows that stay in the cache while each column is read.
void read_tiles(std::span<ColumnReader* const> readers, size_t rows, size_t fields_per_row) {
  constexpr size_t kTileColumns = 64;
  constexpr size_t kTileFields = 4096;
  const size_t partition_rows = StringDictionary::compute_partition_rows(rows);
  const size_t tile_rows = std::clamp<size_t>(kTileFields / fields_per_row, 64, 512);
  const size_t groups = count_blocks(readers.size(), kTileColumns);
  parallel_for(count_blocks(rows, partition_rows) * groups, [&](size_t task) {
    const auto rest = readers.subspan(task % groups * kTileColumns);
    const size_t first = task / groups * partition_rows;
    const size_t last = std::min(rows, first + partition_rows);
    for (size_t begin = first; begin < last; begin += tile_rows) {
      for (ColumnReader* reader : rest.first(std::min(rest.size(), kTileColumns))) {
        reader->read(begin, std::min(last, begin + tile_rows));
      }
    }
  });
}

}  // namespace

std::vector<Column> read_columns(std::span<const Record> records,
                                 std::span<const size_t> field_indices,
                                 const ParseOptions& parse_options,
                                 std::span<const ColumnRequest> requests, const Table& table,
                                 const std::function<void(size_t)>& check_memory) {
  // Bounds the memory of the dictionaries that exist at one time.
  constexpr size_t kMaxEncodedFields = size_t{1} << 24;
  const size_t rows = records.size();
  std::atomic<size_t> allocated_bytes = rows * requests.size() * sizeof(double);
  check_memory(allocated_bytes);
  std::vector<Column> columns(requests.size());
  std::vector<std::optional<ColumnReader>> unread(requests.size());
  parallel_for_blocks(requests.size(), 256, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      unread[i].emplace(records, field_indices[requests[i].index], parse_options, requests[i],
                        columns[i]);
  });
  while (true) {
    std::vector<size_t> request_indices;
    std::vector<ColumnReader*> readers;
    size_t encoded_fields = 0;
    for (size_t i = 0; i < unread.size(); ++i) {
      if (!unread[i] || (!unread[i]->uses_fast_path() && encoded_fields > kMaxEncodedFields))
        continue;
      encoded_fields += unread[i]->uses_fast_path() ? 0 : rows;
      request_indices.push_back(i);
      readers.push_back(&*unread[i]);
    }
    if (readers.empty()) return columns;
    parallel_for_blocks(readers.size(), get_items_per_block(rows), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) readers[i]->begin_pass();
    });
    read_tiles(readers, rows, field_indices.size());
    parallel_for(readers.size(),
                 [&](size_t i) { allocated_bytes += readers[i]->estimate_level_bytes(); });
    check_memory(allocated_bytes);
    parallel_for(readers.size(), [&](size_t i) {
      if (readers[i]->end_pass(table)) unread[request_indices[i]].reset();
    });
  }
}

}  // namespace foldwise
