#include "engine/data/table/arrow.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <unordered_map>
#include <utility>

#include "engine/data/table/arrow_decimal.hpp"
#include "engine/data/table/type_inference.hpp"
#include "engine/data/table/unicode.hpp"

namespace foldwise {
namespace {

void require_valid_array(bool is_valid) {
  if (!is_valid) fail(FW_BAD_DATA, "the Arrow array is released, or does not fit its schema");
}

template <class T>
T load_element(const void* buffer, size_t index) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + index * sizeof value, sizeof value);
  return value;
}

bool load_bit(const void* buffer, size_t index) {
  return (load_element<uint8_t>(buffer, index / 8) >> (index % 8) & 1) != 0;
}

constexpr std::string_view kTimeUnits = "smunD";

bool is_integer_format(std::string_view format) {
  return format.size() == 1 && std::string_view("cCsSiIlL").contains(format[0]);
}

bool is_string_format(std::string_view format) {
  return format == "u" || format == "U" || format == "vu";
}

// A date, time, timestamp or duration.
bool is_temporal_format(std::string_view format) {
  return format.size() >= 3 && format[0] == 't' && std::string_view("dstD").contains(format[1]) &&
         kTimeUnits.contains(format[2]);
}

std::optional<ArrowDecimalType> find_decimal_type(std::string_view format) {
  // polars exports its 128-bit integers under a format of its own.
  return ArrowDecimalType::parse(format == "_pli128" ? "d:38,0" : format);
}

// The name of the field's extension type, or "". The metadata is a count of pairs, then each key
// and value after its length.
std::string_view find_extension_name(const ArrowSchema& field) {
  const char* next = field.metadata;
  if (next == nullptr) return "";
  const auto read_integer = [&] { return load_element<int32_t>(std::exchange(next, next + 4), 0); };
  const auto read_string = [&] {
    const int32_t length = read_integer();
    require_valid_array(length >= 0);
    return std::string_view(std::exchange(next, next + length), length);
  };
  for (int32_t pair_count = read_integer(); pair_count > 0; --pair_count) {
    const std::string_view key = read_string();
    const std::string_view value = read_string();
    if (key == "ARROW:extension:name") return value;
  }
  return "";
}

// The format in `field` that cannot be read, if there is one.
std::optional<std::string_view> find_unsupported_format(const ArrowSchema& field) {
  const ArrowSchema& values = field.dictionary != nullptr ? *field.dictionary : field;
  require_valid_array(field.format != nullptr && values.format != nullptr);
  require_valid_array(field.dictionary == nullptr ||
                      (is_integer_format(field.format) && values.dictionary == nullptr));
  // A period is stored as an ordinal, which would be mistaken for a number.
  if (const std::string_view name = find_extension_name(field); name == "pandas.period")
    return name;
  const std::string_view format = values.format;
  const bool supported = (format.size() == 1 && std::string_view("nbefg").contains(format[0])) ||
                         is_integer_format(format) || is_string_format(format) ||
                         is_temporal_format(format) || find_decimal_type(format);
  return supported ? std::nullopt : std::optional(format);
}

// A range of rows of one array. Row 0 is the array's element `first`.
class ArrowSlice {
 public:
  ArrowSlice(const ArrowSchema& schema, const ArrowArray& array, int64_t first, size_t rows)
      : schema_(schema), array_(array), rows_(rows) {
    require_valid_array(schema.format != nullptr && array.offset >= 0 && array.length >= first &&
                        static_cast<size_t>(array.length - first) >= rows &&
                        (array.n_buffers <= 0 || array.buffers != nullptr));
    format_ = schema.format;
    offset_ = static_cast<size_t>(array.offset) + first;
    // A union's first buffer is not a bitmap.
    if (array.null_count == 0 || array.n_buffers <= 0 || array.buffers[0] == nullptr ||
        format_.starts_with("+u")) {
      return;
    }
    missing_.resize(rows);
    for (size_t row = 0; row < rows; ++row) {
      missing_[row] = load_bit(array.buffers[0], offset_ + row) ? 0 : 1;
    }
  }

  // A row that is null in a struct is null in each of its children.
  void inherit_nulls(const ArrowSlice& parent) {
    if (parent.missing_.empty()) return;
    missing_.resize(rows());
    for (size_t row = 0; row < rows(); ++row) missing_[row] |= parent.missing_[row];
  }

  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] bool is_null(size_t row) const { return !missing_.empty() && missing_[row] != 0; }

  [[nodiscard]] std::span<const uint8_t> get_null_mask() const { return missing_; }

  // The address of row 0 in an array of elements of `size` bytes.
  [[nodiscard]] const void* get_data(size_t size) const {
    return rows() == 0 ? nullptr : static_cast<const char*>(get_buffer(1)) + offset_ * size;
  }

  [[nodiscard]] std::vector<uint8_t> read_bools() const {
    std::vector<uint8_t> result(rows());
    for (size_t row = 0; row < rows(); ++row) result[row] = load_bit(get_buffer(1), offset_ + row);
    return result;
  }

  [[nodiscard]] std::vector<double> read_decimals(const ArrowDecimalType& type) const {
    std::vector<double> result(rows(), kMissing);
    for (size_t row = 0; row < rows(); ++row) {
      if (!is_null(row)) result[row] = type.to_double(get_buffer(1), offset_ + row);
    }
    return result;
  }

  [[nodiscard]] std::string format_decimal(const ArrowDecimalType& type, size_t row) const {
    return is_null(row) ? "" : type.to_text(get_buffer(1), offset_ + row);
  }

  [[nodiscard]] ArrowSlice get_dictionary() const {
    const ArrowArray* const entries = array_.dictionary;
    require_valid_array(entries != nullptr && entries->length >= 0);
    return {*schema_.dictionary, *entries, 0, static_cast<size_t>(entries->length)};
  }

  [[nodiscard]] const void* get_buffer(int64_t index) const {
    require_valid_array(index < array_.n_buffers && array_.buffers[index] != nullptr);
    return array_.buffers[index];
  }

  template <class Stored, class Target = Stored>
  [[nodiscard]] std::vector<Target> read_values() const {
    std::vector<Target> result(rows());
    const void* data = result.empty() ? nullptr : get_buffer(1);
    for (size_t row = 0; row < result.size(); ++row) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): Arrow's int8 is a number, and keeps its sign
      result[row] = static_cast<Target>(load_element<Stored>(data, offset_ + row));
    }
    return result;
  }

  // Unsigned 64-bit integers keep their bits.
  [[nodiscard]] std::vector<int64_t> read_integers() const {
    if (format_ == "c") return read_values<int8_t, int64_t>();
    if (format_ == "C") return read_values<uint8_t, int64_t>();
    if (format_ == "s") return read_values<int16_t, int64_t>();
    if (format_ == "S") return read_values<uint16_t, int64_t>();
    if (format_ == "i") return read_values<int32_t, int64_t>();
    if (format_ == "I") return read_values<uint32_t, int64_t>();
    return read_values<int64_t>();
  }

  [[nodiscard]] std::vector<double> read_seconds() const {
    const size_t unit = kTimeUnits.find(format_[2]);
    const bool days = format_[2] == 'D';
    const bool is_32_bit = days || format_ == "tts" || format_ == "ttm";
    const std::vector<int64_t> ticks =
        is_32_bit ? read_values<int32_t, int64_t>() : read_values<int64_t>();
    const int64_t per_second = days ? 1 : std::llround(std::pow(1000, unit));
    std::vector<double> result(rows(), kMissing);
    for (size_t row = 0; row < rows(); ++row) {
      if (is_null(row)) continue;
      // Nanoseconds since 1970 exceed a double's precision, so the seconds and their fraction are
      // converted separately.
      const auto [integer_part, remainder] = std::div(ticks[row], per_second);
      result[row] = static_cast<double>(integer_part) * (days ? 86400 : 1) +
                    static_cast<double>(remainder) / static_cast<double>(per_second);
    }
    return result;
  }

  [[nodiscard]] std::string_view read_text(size_t row) const {
    if (is_null(row)) return {};
    const size_t position = offset_ + row;
    if (format_ == "vu")
      return read_string_view(static_cast<const char*>(get_buffer(1)) + position * 16);
    const auto load_offset = [&](size_t index) -> int64_t {
      return format_ == "u" ? load_element<int32_t>(get_buffer(1), index)
                            : load_element<int64_t>(get_buffer(1), index);
    };
    const int64_t begin = load_offset(position);
    const int64_t end = load_offset(position + 1);
    require_valid_array(begin >= 0 && begin <= end);
    if (begin == end) return {};
    return {static_cast<const char*>(get_buffer(2)) + begin, static_cast<size_t>(end - begin)};
  }

 private:
  // A view is a length and then either up to 12 bytes, or a prefix, a buffer and an offset. The
  // array's last buffer gives the sizes of those that hold text.
  [[nodiscard]] std::string_view read_string_view(const char* view) const {
    const auto length = load_element<int32_t>(view, 0);
    require_valid_array(length >= 0);
    if (length <= 12) return {view + 4, static_cast<size_t>(length)};
    const int64_t source = load_element<int32_t>(view, 2);
    const int64_t begin = load_element<int32_t>(view, 3);
    require_valid_array(source >= 0 && source < array_.n_buffers - 3 && begin >= 0 &&
                        begin + length <=
                            load_element<int64_t>(get_buffer(array_.n_buffers - 1), source));
    return {static_cast<const char*>(get_buffer(2 + source)) + begin, static_cast<size_t>(length)};
  }

  const ArrowSchema& schema_;
  const ArrowArray& array_;
  std::string_view format_;
  size_t offset_ = 0;
  size_t rows_;
  std::vector<uint8_t> missing_;  // empty if no row is null
};

// One field of consecutive batches. Its format must be supported.
class ArrowColumn {
 public:
  ArrowColumn(const ArrowSchema& field, std::vector<ArrowSlice> slices, bool borrow)
      : field_(field), format_(field.format), slices_(std::move(slices)), borrow_(borrow) {}

  void add_to(TableBuilder& builder, const std::string& name) const {
    if (field_.dictionary != nullptr) {
      add_dictionary(builder, name);
    } else if (is_string_format(format_)) {
      add_strings(builder, name,
                  [](const ArrowSlice& slice, size_t row) { return slice.read_text(row); });
    } else if (const auto type = find_decimal_type(format_)) {
      add_decimals(builder, name, *type);
    } else if (format_.starts_with("td") || format_.starts_with("ts")) {
      builder.add_dates(name, concatenate(&ArrowSlice::read_seconds).data());
    } else if (is_temporal_format(format_)) {
      add_numbers(builder, name, Element::kDouble, concatenate(&ArrowSlice::read_seconds));
    } else if (format_ == "n") {
      add_numbers(builder, name, Element::kDouble, std::vector<double>(builder.rows(), kMissing));
    } else if (format_ == "b") {
      add_numbers(builder, name, Element::kBool, concatenate(&ArrowSlice::read_bools));
    } else if (format_ == "e") {
      add_numbers(builder, name, Element::kFloat,
                  concatenate(&ArrowSlice::read_values<_Float16, float>));
    } else if (format_ == "f") {
      add_as_stored<float>(builder, name, Element::kFloat);
    } else if (format_ == "g") {
      add_as_stored<double>(builder, name, Element::kDouble);
    } else if (format_ == "l" || format_ == "L") {
      add_as_stored<int64_t>(builder, name, format_ == "L" ? Element::kUint64 : Element::kInt64);
    } else {
      add_numbers(builder, name, Element::kInt64, concatenate(&ArrowSlice::read_integers));
    }
  }

 private:
  // Joins the vectors that read(slice) returns.
  template <class Read>
  [[nodiscard]] std::invoke_result_t<Read, const ArrowSlice&> concatenate(const Read& read) const {
    if (slices_.size() == 1) return std::invoke(read, slices_[0]);
    std::invoke_result_t<Read, const ArrowSlice&> joined;
    for (const ArrowSlice& slice : slices_) joined.append_range(std::invoke(read, slice));
    return joined;
  }

  void add_elements(TableBuilder& builder, const std::string& name, Element element,
                    const void* data, bool borrow) const {
    std::vector<uint8_t> mask;
    size_t first_row = 0;
    for (const ArrowSlice& slice : slices_) {
      if (!slice.get_null_mask().empty()) {
        mask.resize(builder.rows());
        std::ranges::copy(slice.get_null_mask(), mask.data() + first_row);
      }
      first_row += slice.rows();
    }
    builder.add_numbers(name, element, data, static_cast<ptrdiff_t>(get_element_size(element)),
                        mask.empty() ? nullptr : mask.data(), borrow);
  }

  template <class T>
  void add_numbers(TableBuilder& builder, const std::string& name, Element element,
                   const std::vector<T>& values) const {
    add_elements(builder, name, element, values.data(), false);
  }

  template <class T>
  void add_as_stored(TableBuilder& builder, const std::string& name, Element element) const {
    if (slices_.size() == 1) {
      add_elements(builder, name, element, slices_[0].get_data(sizeof(T)), borrow_);
    } else {
      add_numbers(builder, name, element, concatenate(&ArrowSlice::read_values<T>));
    }
  }

  // get_text(slice, row) returns a row's text. The builder asks for the rows in order.
  template <class GetText>
  void add_strings(TableBuilder& builder, const std::string& name, const GetText& get_text) const {
    auto slice = slices_.begin();
    size_t first_row = 0;
    builder.add_strings(name, [&](size_t row) -> std::string_view {
      for (; row - first_row >= slice->rows(); ++slice) first_row += slice->rows();
      return get_text(*slice, row - first_row);
    });
  }

  void add_decimals(TableBuilder& builder, const std::string& name,
                    const ArrowDecimalType& type) const {
    const std::vector<double> values =
        concatenate([&](const ArrowSlice& slice) { return slice.read_decimals(type); });
    const auto loses_digits = [](double value) {
      return std::abs(value) >= static_cast<double>(kLargestExactInteger);
    };
    if (std::ranges::none_of(values, loses_digits)) {
      return add_numbers(builder, name, Element::kDouble, values);
    }
    // As text, long identifiers stay distinct if the column is read as a category.
    std::string text;
    add_strings(builder, name, [&](const ArrowSlice& slice, size_t row) -> std::string_view {
      return text = slice.format_decimal(type, row);
    });
    builder.mark_formatted(FW_KIND_NUMBER);
  }

  // Each batch has a dictionary of its own.
  void add_dictionary(TableBuilder& builder, const std::string& name) const {
    std::vector<std::string> levels;
    std::unordered_map<std::string, int32_t> code_by_level;
    std::vector<int32_t> codes;
    codes.reserve(builder.rows());
    for (const ArrowSlice& slice : slices_) {
      // The entries may be of any type, so they are formatted by a table of their own.
      const ArrowSlice dictionary = slice.get_dictionary();
      TableBuilder entry_builder(dictionary.rows());
      ArrowColumn(*field_.dictionary, {dictionary}, true).add_to(entry_builder, name);
      const std::unique_ptr<Table> entries = std::move(entry_builder).finish();
      std::vector<int32_t> code_by_entry(dictionary.rows(), -1);
      const std::vector<int64_t> indices = slice.read_integers();
      for (size_t row = 0; row < slice.rows(); ++row) {
        if (slice.is_null(row)) {
          codes.push_back(-1);
          continue;
        }
        require_valid_array(indices[row] >= 0 && indices[row] < std::ssize(code_by_entry));
        int32_t& code = code_by_entry[indices[row]];
        if (code < 0) {
          require_valid_array(levels.size() < std::numeric_limits<int32_t>::max());
          const auto [found, is_new] =
              code_by_level.emplace(entries->get_field_text(indices[row], 0), levels.size());
          if (is_new) levels.push_back(found->first);
          code = found->second;
        }
        codes.push_back(code);
      }
    }
    builder.add_codes(name, codes.data(), levels);
    if (!is_string_format(field_.dictionary->format)) builder.mark_formatted(FW_KIND_CATEGORY);
  }

  const ArrowSchema& field_;
  std::string_view format_;
  std::vector<ArrowSlice> slices_;
  bool borrow_;
};

}  // namespace

void check_arrow_schema(const ArrowSchema& schema) {
  require_valid_array(schema.release != nullptr && schema.format != nullptr);
  if (std::string_view(schema.format) != "+s") {
    fail(FW_BAD_DATA, "an Arrow table is a struct array or a record batch, but the format is {}",
         format_excerpt(schema.format));
  }
  require_valid_array(schema.n_children == 0 ||
                      (schema.n_children > 0 && schema.children != nullptr));
}

void add_arrow_columns(TableBuilder& builder, const ArrowSchema& schema,
                       std::span<const ArrowArray* const> batches, bool borrow) {
  check_arrow_schema(schema);
  std::vector<ArrowSlice> parents;
  size_t row_count = 0;
  for (const ArrowArray* batch : batches) {
    require_valid_array(batch->release != nullptr && batch->length >= 0 &&
                        static_cast<size_t>(batch->length) <= builder.rows() - row_count &&
                        batch->n_children == schema.n_children &&
                        (batch->n_children == 0 || batch->children != nullptr));
    row_count += parents.emplace_back(schema, *batch, 0, batch->length).rows();
  }
  require_valid_array(row_count == builder.rows());
  for (int64_t i = 0; i < schema.n_children; ++i) {
    require_valid_array(schema.children[i] != nullptr);
    const ArrowSchema& field = *schema.children[i];
    const std::string name = field.name == nullptr ? "" : field.name;
    try {
      if (const auto format = find_unsupported_format(field)) {
        builder.add_unreadable(
            name, fmt::format("column {}: Arrow's format {} is not a number, bool, string, "
                              "dictionary or time; cast the column, or list it in \"drop\"",
                              format_excerpt(name), format_excerpt(*format)));
        continue;
      }
      std::vector<ArrowSlice> slices;
      for (size_t b = 0; b < batches.size(); ++b) {
        const ArrowArray* const child = batches[b]->children[i];
        require_valid_array(child != nullptr);
        slices.emplace_back(field, *child, batches[b]->offset, parents[b].rows())
            .inherit_nulls(parents[b]);
      }
      ArrowColumn(field, std::move(slices), borrow).add_to(builder, name);
    } catch (const Failure& failure) {
      fail(FW_BAD_DATA, "column {}: {}", format_excerpt(name), failure.what());
    }
  }
}

}  // namespace foldwise
