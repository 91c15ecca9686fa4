#include "engine/data/csv/batch_reader.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/data/csv/csv_table.hpp"
#include "engine/data/table/unicode.hpp"
#include "engine/platform/parallel/blocks.hpp"

namespace foldwise {
namespace {

TextSource open_source(const std::string& path, const CsvOptions& options) {
  check_csv_options(options);
  return call_with_source_name(describe_path(path),
                               [&] { return TextSource::open_file(path, options.encoding); });
}

}  // namespace

BatchReader::BatchReader(const std::string& path, CsvOptions options, BatchOptions batch_options)
    : source_name_(describe_path(path)),
      options_(std::move(options)),
      batch_options_(std::move(batch_options)),
      source_(open_source(path, options_)),
      // A seekable source can be read again in the rare case that its sums are needed.
      reader_(source_, options_, batch_options_.block_bytes, !source_.get_size()),
      context_(options_, batch_options_.na_markers) {}

std::optional<Batch> BatchReader::read_batch() {
  if (next_row_ == rows_.size()) {
    if (reader_.is_finished()) return std::nullopt;
    call_with_source_name(source_name_, [&] { read_rows(); });
  }
  // Batches of equal size, since a small last one would leave threads idle.
  const size_t remaining = rows_.size() - next_row_;
  const size_t row_count =
      remaining == 0
          ? 0
          : count_blocks(remaining, count_blocks(remaining, batch_options_.max_row_count));
  std::vector<Record> rows = context_.get_rows();
  // Vectorised kernels may round the rows after the last whole vector differently. Padding makes
  // those the same rows as in the whole table.
  constexpr size_t kVectorRows = 8;
  total_row_count_ += row_count;
  const bool is_last = reader_.is_finished() && row_count == remaining;
  const size_t tail_count = is_last ? total_row_count_ % kVectorRows : 0;
  while (row_count > 0 && (rows.size() + row_count) % kVectorRows != tail_count)
    rows.push_back(rows_[next_row_]);
  const size_t context_row_count = rows.size();
  rows.append_range(std::span(rows_).subspan(next_row_, row_count));
  next_row_ += row_count;
  RecordStorage storage = reader_.get_storage();
  storage.add_storage(context_.get_storage());
  return Batch{make_csv_table(reader_, options_, std::move(rows), std::move(storage)),
               context_row_count};
}

// Gives the rows after rows_ to visit(reader, rows), until it returns false or the file ends.
template <class Visit>
void BatchReader::read_ahead(const Visit& visit) {
  RowReader lookahead = reader_;
  source_.set_spooling(true);
  while (!lookahead.is_finished()) {
    if (!visit(lookahead, lookahead.read_rows())) break;
  }
  source_.set_spooling(false);
}

void BatchReader::read_rows() {
  rows_ = std::vector<Record>();  // frees them before the next are allocated
  rows_ = reader_.read_rows();
  next_row_ = 0;
  if (reader_.get_layout_detector().are_totals_undecided()) {
    RowReader summing_reader(source_, options_, batch_options_.block_bytes, true);
    while (!summing_reader.is_finished()) summing_reader.read_rows();
  }
  if (!std::exchange(is_started_, true)) {
    if (has_unresolved_name(reader_)) {
      read_ahead([&](const RowReader& lookahead, std::span<const Record> /*rows*/) {
        reader_.adopt_columns(lookahead);
        return has_unresolved_name(lookahead);
      });
    }
    needs_context_ = !reader_.is_finished() || rows_.size() > batch_options_.max_row_count;
    if (needs_context_) track_columns();
  }
  if (!needs_context_ || is_context_complete_) return;
  context_.scan_rows(rows_, reader_.get_storage(), reader_.get_delimiter());
  if (!context_.has_undecided_column()) return;
  read_ahead([&](const RowReader& lookahead, std::span<const Record> rows) {
    context_.scan_rows(rows, lookahead.get_storage(), lookahead.get_delimiter());
    is_context_complete_ = lookahead.is_finished();
    return context_.has_undecided_column();
  });
}

// A column without a name exists only if some row fills it, and its name "column_N" counts the
// columns before it. So a later row may still decide which column such a name means.
bool BatchReader::has_unresolved_name(const RowReader& reader) const {
  if (!reader.get_layout_detector().may_gain_columns()) return false;
  const CsvLayout& layout = reader.get_layout_detector().get_layout();
  return std::ranges::any_of(batch_options_.columns, [&](const BatchOptions::TypedColumn& column) {
    if (!equals_ignoring_case(trim(column.name).substr(0, 7), "column_")) return false;
    const std::optional<size_t> index = find_name(layout.names, column.name);
    return !index || layout.field_indices[*index] != *index;
  });
}

void BatchReader::track_columns() {
  const CsvLayout& layout = reader_.get_layout_detector().get_layout();
  std::unordered_map<std::string_view, size_t> index_by_name;
  for (size_t i = 0; i < layout.names.size(); ++i) index_by_name.emplace(layout.names[i], i);
  std::vector<std::pair<size_t, fw_kind>> fields;
  for (const auto& [name, kind] : batch_options_.columns) {
    const auto exact = index_by_name.find(name);
    const std::optional<size_t> index =
        exact != index_by_name.end() ? exact->second : find_name(layout.names, name);
    if (index) fields.emplace_back(layout.field_indices[*index], kind);
  }
  std::ranges::sort(fields);
  for (const auto& [field_index, kind] : fields) context_.add_column(field_index, kind);
}

}  // namespace foldwise
