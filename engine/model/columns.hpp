// Turns a table's columns into the features and labels that a fit or a model needs.
#pragma once

#include "engine/data/split/targets.hpp"
#include "engine/model/features.hpp"
#include "engine/model/parsing_defaults.hpp"

namespace foldwise {

// The feature columns that a model was fitted on, by which it reads any later table.
struct Inputs {
  // Each takes about 50 bytes of schema, however small the file that declares it.
  static constexpr size_t kMaxSparseColumns = size_t{1} << 22;

  struct Named {
    template <class Archive>
    void state(Archive& archive) {
      archive(name, kind, levels);
    }

    std::string name;
    fw_kind kind = FW_KIND_NUMBER;
    std::vector<std::string> levels;  // of a category
  };

  [[nodiscard]] SchemaPtr schema() const;
  // Finds the columns by name, in any order. `input_schema` is the result of schema().
  [[nodiscard]] Features read(const Table& table, const ParsingDefaults& parsing_defaults,
                              SchemaPtr input_schema, FormatHistory* history = nullptr) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(named, sparse_cols);
  }

  std::vector<Named> named;
  size_t sparse_cols = 0;  // which follow the named ones
};

// The index of column `name`. If there is none, throws `status` with a message that begins with
// `required_by`.
size_t require_column(const Table& table, std::string_view name, std::string_view required_by,
                      fw_status status);

// The column's values at `rows`. Throws FW_BAD_DATA, naming `role`, if one is missing.
std::vector<double> read_required_values(const Table& table, size_t col, const Column& column,
                                         const Rows& rows, std::string_view role);
std::vector<double> read_weights(const Table& table, size_t col, const Column& column,
                                 const Rows& rows);

// The rows that have a value.
Rows find_present_rows(const Column& column);
// A warning if `present`, the rows that have a target, are not all of the table's rows.
std::optional<Warning> check_missing_targets(const Table& table, const Rows& present,
                                             std::string_view name);
// Moves the non-missing values out of `column`.
std::vector<double> take_present(Column& column);

}  // namespace foldwise
