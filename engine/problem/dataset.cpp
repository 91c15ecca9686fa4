#include "engine/problem/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/labels.hpp>
#include <foldwise/sdk/number.hpp>
#include <set>

#include "engine/data/matrix/slice.hpp"
#include "engine/platform/message/suggest.hpp"

namespace foldwise {
namespace {

// If the task is not specified, a target with at most this many distinct integers is class labels.
constexpr size_t kMaxInferredClasses = 20;
constexpr size_t kMaxClasses = 10'000;

// The spec's column names, resolved against a table.
class RoleColumns {
 public:
  RoleColumns(const Table& table, const Roles& roles)
      : table_(table), role_of_(table.names().size()), kinds_(table.names().size()) {
    for (const auto& [name, kind] : roles.types) {
      kinds_[require_column(table, name, "column_types", FW_BAD_SPEC)] = kind;
    }
    target = *assign_role(roles.target, "target");
    group = assign_role(roles.group, "group");
    weight = assign_role(roles.weight, "weight");
    id = assign_role(roles.id, "id");
    for (const std::string& name : roles.drop) assign_role(name, "drop");
    if (roles.time) time = require_column(table, *roles.time, "time", FW_BAD_SPEC);
  }

  [[nodiscard]] ColumnRequest request(size_t col) const { return {col, kinds_[col]}; }
  [[nodiscard]] Column read(const ColumnRequest& column_request) const {
    return std::move(table_.read({&column_request, 1}).front());
  }

  // The columns that have no role, and so may be features.
  [[nodiscard]] std::vector<size_t> list_feature_candidates() const {
    std::vector<size_t> cols;
    for (size_t col = 0; col < role_of_.size(); ++col) {
      if (role_of_[col].empty()) cols.push_back(col);
    }
    return cols;
  }

  size_t target = 0;
  std::optional<size_t> group;
  std::optional<size_t> weight;
  std::optional<size_t> id;
  std::optional<size_t> time;

 private:
  std::optional<size_t> assign_role(const std::optional<std::string>& name, std::string_view role) {
    if (!name) return std::nullopt;
    const size_t col = require_column(table_, *name, role, FW_BAD_SPEC);
    if (role_of_[col] == "target") fail(FW_BAD_SPEC, "{}: \"{}\" is the target", role, *name);
    role_of_[col] = role;
    return col;
  }

  const Table& table_;
  std::vector<std::string_view> role_of_;
  std::vector<std::optional<fw_kind>> kinds_;
};

// Whether `values` are consecutive integers from 0 or 1 with similar frequencies. A measured
// quantity would have rare values in its tails.
bool looks_like_class_codes(const std::vector<double>& values, const DenseRanks& ranks) {
  std::vector<size_t> sizes(ranks.distinct);
  for (const int32_t rank : ranks.by_row) ++sizes[rank];
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const auto [min_count, max_count] = std::minmax_element(sizes.begin(), sizes.end());
  return (*low == 0 || *low == 1) && *high - *low + 1 == static_cast<double>(ranks.distinct) &&
         *min_count >= 5 && *max_count <= 4 * *min_count;
}

Task infer_task(Column target) {
  if (sdk::holds_strings(target.kind)) return Task::kClassification;
  const std::vector<double> values = take_present(target);
  if (std::ranges::any_of(values, [](double v) { return v != std::floor(v); })) {
    const auto [low, high] = std::ranges::minmax(values);
    const auto between = [low = low, high = high](double v) { return v > low && v < high; };
    return std::ranges::any_of(values, between) ? Task::kRegression : Task::kClassification;
  }
  const DenseRanks ranks(values);
  const size_t distinct = ranks.distinct;
  const bool has_few_values = distinct <= kMaxInferredClasses && 2 * distinct <= values.size();
  return distinct <= 2 || has_few_values || looks_like_class_codes(values, ranks)
             ? Task::kClassification
             : Task::kRegression;
}

// Puts labels that are all numbers in numeric order, as scikit-learn would have them.
Classes order_classes(const Column& target, std::string_view name, std::vector<double>& y) {
  const size_t count = target.levels.size();
  std::vector<double> numbers;
  for (const std::string& level : target.levels) {
    if (const auto number = sdk::number_in(level)) numbers.push_back(*number);
  }
  const bool numeric = numbers.size() == count;
  const bool fractional = numeric && std::any_of(numbers.begin(), numbers.end(),
                                                 [](double v) { return v != std::floor(v); });
  if (count > kMaxClasses || (count > kMaxInferredClasses && (fractional || count == y.size()))) {
    fail(FW_BAD_DATA, "the target \"{}\" has {} distinct values, which cannot be classes{}{}", name,
         count, count > kMaxClasses ? fmt::format(": the limit is {} classes", kMaxClasses) : "",
         numeric ? "; use a regressor, or set \"task\" to \"regression\"" : "");
  }
  if (count == 1) {
    fail(FW_BAD_DATA, "the target \"{}\" has only one class, \"{}\", so there is nothing to learn",
         name, target.levels.front());
  }
  Rows order = make_row_range(count);
  if (numeric) {
    std::stable_sort(order.begin(), order.end(),
                     [&](int32_t a, int32_t b) { return numbers[a] < numbers[b]; });
  }
  std::vector<double> position(count);
  for (size_t c = 0; c < count; ++c) position[order[c]] = static_cast<double>(c);
  if (std::ranges::is_sorted(order)) return target.levels;
  for (double& label : y) label = position[static_cast<uint32_t>(label)];
  return gather(target.levels, order);
}

size_t choose_positive(const Json* requested_class, const Targets& targets) {
  if (targets.class_count() != 2) {
    if (requested_class != nullptr)
      fail(FW_BAD_SPEC, "positive_class: it applies only to two classes");
    return 0;
  }
  const Classes& classes = *targets.classes;
  const auto find = [&](const std::string& label) {
    const std::optional<size_t> found = sdk::find_label(classes, label);
    return found ? found : find_name(classes, label);
  };
  if (requested_class != nullptr) {
    const std::string label = requested_class->is_string() ? requested_class->get<std::string>()
                                                           : to_text(*requested_class);
    if (const auto found = find(label)) return *found;
    fail(FW_BAD_SPEC, "positive_class: \"{}\" is not a class{}", label,
         suggest_name(label, classes));
  }
  if (const auto one = find("1"); one && (find("0") || find("-1"))) return *one;
  if (const auto y_true = find("true"); y_true && find("false")) return *y_true;
  const std::vector<size_t> sizes = targets.class_sizes();
  return sizes[0] < sizes[1] ? 0 : 1;
}

void append_column_warnings(const Column& column, std::vector<Warning>& warnings) {
  warnings.insert(warnings.end(), column.warnings.begin(), column.warnings.end());
}

void read_target(const Table& table, const RoleColumns& columns, std::optional<Task> task,
                 Dataset& data) {
  ColumnRequest request = columns.request(columns.target);
  request.labels = true;
  if (!task) task = infer_task(columns.read(request));
  request.kind = task == Task::kClassification ? FW_KIND_CATEGORY : FW_KIND_NUMBER;
  Column target = columns.read(request);
  append_column_warnings(target, data.warnings);
  const std::string& name = data.signature.target = table.names()[columns.target];
  data.signature.parsing_defaults.learn(name, target);
  data.table_rows = find_present_rows(target);
  if (data.table_rows.empty()) fail(FW_BAD_DATA, "no row has a value for the target \"{}\"", name);
  if (const auto warning = check_missing_targets(table, data.table_rows, name))
    data.warnings.push_back(*warning);
  data.targets.y = take_present(target);
  if (task == Task::kClassification) {
    data.signature.classes = order_classes(target, name, data.targets.y);
    data.targets.classes = std::make_shared<Classes>(data.signature.classes);
  }
}

void read_roles(const Table& table, const RoleColumns& columns, Dataset& data) {
  const Rows& rows = data.table_rows;
  if (const auto col = columns.weight) {
    const Column weights = columns.read({*col, FW_KIND_NUMBER});
    data.targets.weights = read_weights(table, *col, weights, rows);
    data.signature.weight = table.names()[*col];
    data.signature.parsing_defaults.learn(data.signature.weight, weights);
  }
  if (const auto col = columns.group) {
    // As text, long numeric ids stay distinct; their order is then made numeric if it can be.
    const Column group = columns.read({*col, FW_KIND_CATEGORY});
    data.targets.groups = read_required_values(table, *col, group, rows, "group");
    std::vector<double> numbers;
    for (const std::string& level : group.levels) {
      if (const auto number = sdk::number_in(level)) numbers.push_back(*number);
    }
    if (DenseRanks(numbers).distinct == group.levels.size()) {
      for (double& code : data.targets.groups) code = numbers[static_cast<size_t>(code)];
    }
  }
  if (const auto col = columns.time) {
    ColumnRequest request = columns.request(*col);
    Column time = columns.read(request);
    if (sdk::holds_strings(time.kind)) time = columns.read({*col, FW_KIND_DATE});
    data.targets.times = read_required_values(table, *col, time, rows, "time");
  }
  if (columns.id) data.signature.id = table.names()[*columns.id];
}

// Ignores parse errors, since a column that is not a feature must not fail the run.
bool holds_dates(const RoleColumns& columns, size_t col) {
  try {
    ColumnRequest request = columns.request(col);
    request.summary = request.allow_deferred = true;
    return columns.read(request).kind == FW_KIND_DATE;
  } catch (const Failure&) {
    return false;
  }
}

std::vector<bool> mark_selected_columns(const std::vector<const Selector*>& selectors,
                                        const std::vector<std::string>& names) {
  std::vector<bool> named(names.size());
  std::set<Digest> seen;
  for (const Selector* selector : selectors) {
    if (!seen.insert(selector->key()).second) continue;
    for (const uint32_t col : selector->find_names(names)) named[col] = true;
  }
  return named;
}

void read_features(const Table& table, const RoleColumns& columns,
                   const std::optional<std::vector<const Selector*>>& used, Ownership ownership,
                   Dataset& data) {
  const std::vector<size_t> candidates = columns.list_feature_candidates();
  std::vector<bool> is_used(candidates.size(), !used || table.sparse() != nullptr);
  if (used && table.sparse() == nullptr) {
    std::vector<std::string> names(candidates.size());
    for (size_t i = 0; i < candidates.size(); ++i) names[i] = table.names()[candidates[i]];
    is_used = mark_selected_columns(*used, names);
  }
  std::vector<ColumnRequest> requests;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (is_used[i]) {
      requests.emplace_back(columns.request(candidates[i])).allow_deferred = true;
    } else if (!data.date_column && holds_dates(columns, candidates[i])) {
      data.date_column = table.names()[candidates[i]];
    }
  }
  std::vector<Column> features = table.read(requests);
  Inputs& inputs = data.signature.inputs;
  for (size_t i = 0; i < features.size(); ++i) {
    const Column& column = features[i];
    const std::string& name = table.names()[requests[i].index];
    inputs.named.push_back(
        {name, column.kind, column.kind == FW_KIND_CATEGORY ? column.levels : Classes()});
    if (column.kind == FW_KIND_DATE && !data.date_column) data.date_column = name;
    append_column_warnings(column, data.warnings);
    data.signature.parsing_defaults.learn(name, column);
  }
  inputs.sparse_cols = table.sparse() != nullptr ? table.sparse()->cols : 0;
  if (features.empty() && inputs.sparse_cols == 0) {
    fail(FW_BAD_DATA, "the table has no column left to predict \"{}\" from", data.signature.target);
  }
  data.x = Features(table, std::move(features), inputs.schema()).to_frame(ownership);
  if (data.rows() < table.rows()) data.x = take_rows(*data.x, data.table_rows);
}

}  // namespace

Dataset::Dataset(const Table& table, const Spec& spec, std::optional<Task> task,
                 const std::optional<std::vector<const Selector*>>& used, Ownership ownership)
    : table_size(table.rows()), warnings(table.warnings()) {
  const RoleColumns columns(table, spec.roles);
  signature.parsing_defaults = ParsingDefaults(table.get_file_format());
  read_target(table, columns, task, *this);
  signature.positive = choose_positive(spec.find("positive_class"), targets);
  read_roles(table, columns, *this);
  read_features(table, columns, used, ownership, *this);
  if (columns.time) date_column.reset();
}

LabeledData Dataset::take(const Rows& row_indices) const {
  const bool is_all_rows = row_indices.size() == rows() && row_indices == make_row_range(rows());
  return {is_all_rows ? x : take_rows(*x, row_indices), targets.take(row_indices)};
}

size_t Dataset::estimate_bytes(size_t row_count) const {
  return row_count * (x->bytes() / std::max<size_t>(rows(), 1) + sizeof(double));
}

size_t estimate_resident_bytes(const Dataset& data) {
  constexpr size_t kProgramBytes = size_t{24} << 20;  // code, stacks and small allocations
  size_t bytes = kProgramBytes + 2 * data.x->bytes();
  for (size_t col = 0; col < data.x->cols() && data.x->schema()->first_string_column(); ++col) {
    for (const fw_string level : data.x->view().levels(col)) bytes += sizeof(level) + level.length;
  }
  return bytes;
}

void Dataset::retain_columns(const std::vector<const Selector*>& used) {
  if (x->sparse()) return;
  const std::vector<bool> is_used = mark_selected_columns(used, x->schema()->names());
  std::vector<uint32_t> cols;
  Inputs retained;
  for (uint32_t col = 0; col < is_used.size(); ++col) {
    if (!is_used[col]) continue;
    cols.push_back(col);
    retained.named.push_back(std::move(signature.inputs.named[col]));
  }
  signature.inputs = std::move(retained);
  if (cols.size() < is_used.size()) x = take_columns(*x, cols, signature.inputs.schema());
}

Digest Dataset::key() const {
  sdk::Writer signature_writer;
  signature_writer(signature);
  const sdk::Matrix matrix = x->view();
  Digest digest = Digest().with_bytes(signature_writer.bytes()).with_all(matrix.values());
  if (matrix.sparse()) {
    digest = digest.with_all(std::span(matrix.raw().row_starts, rows() + 1))
                 .with_all(std::span(matrix.raw().indices, matrix.values().size()));
  }
  for (size_t col = 0; col < matrix.cols(); ++col) {
    for (const fw_string level : matrix.levels(col)) digest = digest.with_bytes(sdk::view(level));
  }
  for (const std::vector<double>* values :
       {&targets.y, &targets.weights, &targets.groups, &targets.times}) {
    digest = digest.with_all(std::span(*values));
  }
  return digest;
}

}  // namespace foldwise
