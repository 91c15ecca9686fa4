// A table read for fitting: its columns in their roles, without the rows that lack a target.
#pragma once

#include "engine/model/evaluate.hpp"
#include "engine/problem/spec/spec.hpp"

namespace foldwise {

struct Dataset {
  // `task` is the estimator's, if that is known. With `used`, other columns are not features.
  Dataset(const Table& table, const Spec& spec, std::optional<Task> task,
          const std::optional<std::vector<const Selector*>>& used,
          Ownership ownership = Ownership::kOwned);

  [[nodiscard]] size_t rows() const { return targets.rows(); }
  [[nodiscard]] LabeledData take(const Rows& row_indices) const;
  // The memory that take() allocates for `row_count` rows.
  [[nodiscard]] size_t estimate_bytes(size_t row_count) const;
  // Drops the feature columns that no selector names.
  void retain_columns(const std::vector<const Selector*>& used);
  // A digest of everything that can affect a fit or a score.
  [[nodiscard]] Digest key() const;

  FramePtr x;
  Targets targets;
  Signature signature;  // all but the scoring and the threshold
  Rows table_rows;      // each row's index in the table
  size_t table_size = 0;
  std::optional<std::string> date_column;  // one that holds dates, though it is not "time"
  std::vector<Warning> warnings;
};

// The memory of the program, and of `data` with its strings and what is derived from it.
size_t estimate_resident_bytes(const Dataset& data);

}  // namespace foldwise
