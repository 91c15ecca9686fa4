#include "engine/data/csv/row_reader.hpp"

#include <algorithm>

#include "engine/data/csv/dialect.hpp"
#include "engine/data/csv/memory_limit.hpp"
#include "engine/data/csv/signatures.hpp"

namespace foldwise {
namespace {

constexpr size_t kSampleBytes = size_t{1} << 20;

// The offset after the line at `offset`.
size_t skip_line(std::string_view text, size_t offset) {
  offset = std::min(text.find_first_of("\r\n", offset), text.size() - 1);
  return offset + get_line_end_size(text.substr(offset));
}

// The size of the lines of `text` that are complete, whatever follows. A final CR may be the
// start of CR LF.
size_t measure_complete_lines(std::string_view text) {
  return text.substr(0, text.find_last_not_of('\r') + 1).find_last_of("\r\n") + 1;
}

}  // namespace

RowReader::RowReader(TextSource& source, const CsvOptions& options, size_t block_bytes,
                     bool sums_every_row)
    : source_(&source),
      options_(&options),
      block_bytes_(block_bytes),
      lines_to_skip_(options.skip.value_or(0)),
      layout_detector_(options, sums_every_row) {}

std::vector<Record> RowReader::read_rows() {
  std::vector<Record> rows;
  while (rows.empty() && !is_finished_) {
    storage_.retain_blocks(layout_detector_.get_pending_records());
    std::vector<Record> records = read_records();
    rows = layout_detector_.add_records(std::move(records), storage_, offset_, is_finished_);
    const size_t pending_bytes = layout_detector_.get_pending_records().size_bytes();
    const size_t resident_bytes =
        2 * pending_bytes + storage_.count_text_bytes() + remainder_.size();
    if (resident_bytes > get_table_allowance(options_->memory_limit))
      fail_memory_limit(resident_bytes, options_->memory_limit);
  }
  return rows;
}

PaddedBuffer RowReader::read_entire_text() {
  const size_t allowance = get_table_allowance(options_->memory_limit);
  // One byte more than the size, so that the read falls short and so shows the end.
  size_t capacity =
      source_->get_size().transform([](size_t size) { return size + 1; }).value_or(size_t{1} << 16);
  if (capacity > allowance) capacity = std::min(kSampleBytes, allowance);
  PaddedBuffer text(capacity);
  while ((offset_ += source_->read(offset_, {text.data() + offset_, capacity - offset_})) ==
         capacity) {
    if (source_->get_size().value_or(capacity) >= allowance) reject_oversized_text(text);
    capacity = std::min(2 * capacity, allowance);
    text.grow(capacity);
  }
  text.truncate(offset_);
  // A byte of text takes at most this much with its index, as in a file of empty lines.
  constexpr size_t kMaxExpansion = 40;
  if (offset_ > allowance / kMaxExpansion) {
    const TableFootprint footprint = estimate_footprint(text.view());
    if (footprint.text_and_index_bytes > allowance) {
      fail_memory_limit(footprint.text_and_index_bytes + footprint.column_bytes,
                        options_->memory_limit);
    }
  }
  is_finished_ = true;
  return text;
}

// `sample` is the text so far. It is overwritten in measuring the rest.
void RowReader::reject_oversized_text(PaddedBuffer& sample) {
  // Bounds the time that an endless pipe takes.
  constexpr size_t kMaxMeasuredBytes = size_t{16} << 30;
  const size_t sample_bytes = sample.view().size();
  const TableFootprint footprint = estimate_footprint(sample.view());
  for (size_t count = sample_bytes;
       !source_->get_size() && count > 0 && offset_ < kMaxMeasuredBytes; offset_ += count) {
    count = source_->read(offset_, {sample.data(), sample_bytes});
  }
  const double scale = static_cast<double>(source_->get_size().value_or(offset_)) /
                       static_cast<double>(sample_bytes);
  const auto sample_footprint =
      static_cast<double>(footprint.text_and_index_bytes + footprint.column_bytes);
  fail_memory_limit(static_cast<size_t>(scale * sample_footprint), options_->memory_limit);
}

// remainder_ and the next block, up to the last complete line. What follows becomes remainder_.
PaddedBuffer RowReader::read_next_lines() {
  // Doubling keeps the rescans of a long record linear in its size.
  const size_t carried = remainder_.size();
  size_t requested = std::max(block_bytes_, std::min(carried, kMaxRecordBytes / 4));
  if (const auto size = source_->get_size()) requested = std::min(requested, *size - offset_ + 1);
  PaddedBuffer text(carried + requested);
  std::ranges::copy(remainder_, text.data());
  const size_t count = source_->read(offset_, {text.data() + carried, requested});
  offset_ += count;
  is_finished_ = count < requested;
  const std::string_view filled = text.view().substr(0, carried + count);
  const size_t size = is_finished_ ? filled.size() : measure_complete_lines(filled);
  if (size == 0 && filled.size() > kMaxRecordBytes)
    fail(FW_BAD_DATA, "line {}: {}", line_, describe_record_limits());
  remainder_ = filled.substr(size);
  text.truncate(size);
  return text;
}

// Returns the offset after the byte-order marks and the lines that the option `skip` names.
size_t RowReader::skip_preamble(std::string_view text) {
  size_t offset = 0;
  while (line_ == 1 && text.substr(offset).starts_with("\ufeff")) offset += 3;
  if (line_ == 1 && !options_->skip && !options_->delimiter) reject_json(text.substr(offset));
  for (; lines_to_skip_ > 0 && offset < text.size(); --lines_to_skip_)
    offset = skip_line(text, offset);
  return offset;
}

std::vector<Record> RowReader::read_records() {
  const auto block = std::make_shared<TextBlock>(
      block_bytes_ == kEntireFile ? read_entire_text() : read_next_lines(), line_);
  block->require_utf8(source_->get_encoding());
  PaddedBuffer& bytes = block->get_bytes();
  // Old DOS programs end a file with Ctrl-Z.
  if (is_finished_ && bytes.view().ends_with('\x1a')) bytes.truncate(bytes.view().size() - 1);
  const std::string_view text = bytes.view();
  const auto defer_text_from = [&](size_t offset) {
    if (is_finished_) return;
    remainder_.insert(0, text.substr(offset));
    line_ = block->get_line(offset);
  };

  size_t begin = 0;
  if (!delimiter_) {
    begin = skip_preamble(text);
    if (!is_finished_ && text.size() - begin <= kMaxRecordBytes &&
        !holds_delimiter_sample(bytes, begin)) {
      defer_text_from(begin);
      return {};
    }
    delimiter_ = options_->delimiter;
    // Excel's way to name the delimiter.
    if (text.substr(begin).starts_with("sep=") && text.find_first_of("\r\n", begin) == begin + 5) {
      if (!delimiter_ && can_delimit(text[begin + 4])) delimiter_ = text[begin + 4];
      begin = skip_line(text, begin);
    }
    if (!delimiter_) delimiter_ = find_delimiter(bytes, begin, options_->expected_names);
  }
  Records records = split_records(*block, begin, *delimiter_, !is_finished_);
  defer_text_from(records.end_offset);
  storage_.add_block(block, std::move(records.storage));
  return std::move(records.list);
}

}  // namespace foldwise
