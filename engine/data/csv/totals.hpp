// Recognises a last row of totals, without holding the rows above it.
#pragma once

#include <span>
#include <vector>

#include "engine/data/csv/records.hpp"

namespace foldwise {

class TotalsDetector {
 public:
  // Summing every row costs as much as parsing it. Without `sums_every_row`, add_rows reads only
  // the first rows, which in most files rule out totals.
  explicit TotalsDetector(bool sums_every_row) : sums_every_row_(sums_every_row) {}

  // The next rows of a table with `width` fields a row.
  void add_rows(std::span<const Record> rows, size_t width);

  // Whether the last of the `final_rows` alone has a word such as "Total" at `label_index`, or
  // holds the sums of the other rows. Unless is_exact(), true may be a false positive.
  [[nodiscard]] bool may_be_totals(std::span<const Record> final_rows, size_t label_index) const;
  [[nodiscard]] bool is_exact() const { return is_exact_; }

 private:
  struct ColumnSummary {
    void add_term(double term);
    void append(const ColumnSummary& later);

    double sum = 0;  // up to and including the first negative term
    size_t term_count = 0;
    bool has_negative = false;
    bool has_total_label = false;
  };

  // With `has_negative`, the sum is already final, and only labels are searched for.
  [[gnu::flatten]] static ColumnSummary summarize_column(std::span<const Record> rows, size_t index,
                                                         bool has_negative);
  [[nodiscard]] ColumnSummary get_summary(size_t index) const;
  [[nodiscard]] bool may_hold_sums(std::span<const Record> above, const Record& last) const;

  bool sums_every_row_;
  bool is_exact_ = true;
  std::vector<ColumnSummary> summaries_;
};

}  // namespace foldwise
