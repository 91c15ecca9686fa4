// The fitted model, and the order of its fit: scale, learn the metric, partition, solve, calibrate.
#pragma once

#include <foldwise/sdk/plugin.hpp>
#include <foldwise/sdk/random.hpp>
#include <foldwise/sdk/weights.hpp>
#include <numeric>

#include "kernel_ridge/link.hpp"
#include "kernel_ridge/metric.hpp"
#include "kernel_ridge/patches.hpp"
#include "runtime/workspace_loop.hpp"

namespace foldwise::kernel_ridge {

// Rescales values to a range that suits single precision: one centre per column, one scale for all.
struct Standardiser {
  Standardiser() = default;
  Standardiser(std::span<const double> values, size_t cols, const std::vector<int32_t>& rows)
      : centres(cols) {
    const size_t column_stride = values.size() / cols;
    double max_deviation = 0;
    for (size_t j = 0; j < cols; ++j) {
      const auto column = values.subspan(j * column_stride, column_stride);
      for (const int32_t row : rows) centres[j] += column[row] / static_cast<double>(rows.size());
      for (const int32_t row : rows)
        max_deviation = std::max(max_deviation, std::abs(column[row] - centres[j]));
    }
    scale = max_deviation > 1e-300 ? max_deviation : 1;
  }

  [[nodiscard]] float standardise(double value, size_t col) const {
    return static_cast<float>(std::clamp((value - centres[col]) / scale, -1e6, 1e6));
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(centres, scale);
  }

  std::vector<double> centres;
  double scale = 1;
};

class KernelRidgeModel {
 public:
  static constexpr uint32_t state_version = 2;

  KernelRidgeModel() = default;

  KernelRidgeModel(sdk::Params params, const sdk::Dataset& train, const sdk::Context& context)
      : kernel_type_(params["kernel"] == "laplacian" ? KernelType::kLaplacian
                                                     : KernelType::kMatern32) {
    const auto [rows, train_count] = order_rows(params, train, context);
    const sdk::Split split{std::span(rows).first(train_count),
                           std::span(rows).subspan(train_count)};
    feature_scaler_ = Standardiser(train.x.values(), train.x.cols(), rows);
    if (train.classes.empty()) target_scaler_ = Standardiser(train.y, 1, rows);
    TrainingSet training_set = make_examples(train, rows);
    const Settings settings{kernel_type_, params["bandwidth"].number(),
                            split.test.empty() ? 0 : params["metric_rounds"].count(),
                            params["shrinkage"].number(),
                            params["alpha"] == "auto" ? 0 : params["alpha"].number()};
    const LearnedMetric learned = learn_metric(training_set, split, settings, context);
    metric_ = learned.metric;
    for (const int32_t row : rows)
      training_set.points.col(row) = metric_.apply(training_set.points.col(row));

    const Patches patches =
        partition_into_patches(training_set.points, rows, params["patch_rows"].count(), context);
    partition_tree_ = patches.tree;
    std::vector<bool> is_validation_row(train.rows());
    for (const int32_t row : split.test) is_validation_row[row] = true;
    const bool calibrates = !train.classes.empty() && !split.test.empty();
    std::vector<KernelExpansion> full_expansions(patches.rows.size());
    expansions_.resize(full_expansions.size());
    std::vector<size_t> fitted_rows(full_expansions.size());
    const size_t patch_size = patches.rows.front().size();
    const size_t workspace_count =
        std::max<size_t>(2, context.memory_allowance() / (4 * patch_size * patch_size));
    runtime::parallel_for_with_workspace(
        context, workspace_count, full_expansions.size(), [&](size_t /*workspace*/, size_t patch) {
          const std::vector<int32_t>& patch_rows = patches.rows[patch];
          const Ridge ridge(training_set, patch_rows, kernel_type_, learned.alpha, context);
          full_expansions[patch] = ridge.solve(patch_rows.size());
          fitted_rows[patch] =
              std::ranges::count_if(patch_rows, [&](auto i) { return !is_validation_row[i]; });
          if (calibrates) expansions_[patch] = ridge.solve(fitted_rows[patch]);
        });
    if (calibrates) {
      // With `time`, a patch may consist mostly of validation rows, and so have almost no fitted
      // rows yet.
      std::vector<int32_t> calibration_rows(split.test.begin(), split.test.end());
      std::erase_if(calibration_rows, [&](int32_t row) {
        return 4 * fitted_rows[partition_tree_.find_patch(training_set.points.col(row))] <
               patch_size;
      });
      calibrate(train, training_set, calibration_rows);
    }
    expansions_ = std::move(full_expansions);
  }

  void predict(const sdk::Matrix& x, const sdk::Predictions& out,
               const sdk::Context& context) const {
    context.parallel_blocks(x.rows(), 256, [&](size_t begin, size_t end) {
      context.check_stop();
      std::vector<float> scratch;
      Eigen::VectorXf outputs(sdk::output_count(out.class_count()));
      std::vector<double> logits(out.class_count());
      for (size_t row = begin; row < end; ++row) {
        evaluate(metric_.apply(make_point(x, row)), scratch, outputs);
        if (logits.empty()) {
          out.set_value(row, target_scaler_.centres[0] + target_scaler_.scale * outputs[0]);
          continue;
        }
        link_.to_logits(outputs, logits);
        out.set_logits(row, logits);
      }
    });
  }

  // The points, the patches' copies of them, and two patches' matrices.
  static size_t footprint(sdk::Params params, const sdk::Dataset& train) {
    const size_t solved = std::min(train.rows(), params["patch_rows"].count());
    return 24 * train.rows() * (train.x.cols() + train.classes.size() + 2) + 8 * solved * solved;
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(kernel_type_, feature_scaler_, target_scaler_, metric_, partition_tree_, expansions_,
            link_);
  }

  void restore(const sdk::Shape& shape) const {
    const size_t cols = shape.cols();
    const size_t split_count = partition_tree_.thresholds.size();
    const size_t outputs = sdk::output_count(shape.class_count());
    sdk::require_state(kernel_type_ <= KernelType::kMatern32 && cols > 0 &&
                       feature_scaler_.centres.size() == cols &&
                       target_scaler_.centres.size() == (shape.class_count() == 0 ? 1 : 0) &&
                       (metric_.factor.size() == cols || metric_.factor.size() == cols * cols) &&
                       partition_tree_.normals.size() == split_count * cols &&
                       expansions_.size() == split_count + 1);
    for (const KernelExpansion& fit : expansions_) {
      sdk::require_state(fit.centres.width == cols &&
                         fit.centres.values.size() == fit.centres.padded_count() * cols &&
                         fit.offsets.size() == outputs &&
                         fit.coefficients.size() == fit.centres.count * outputs);
    }
  }

 private:
  static constexpr size_t kMinRowsToSplit = 20;
  static constexpr size_t kMaxCalibrationRows = 2500;

  // Returns the rows with positive weight, shuffled, with the validation rows last; and the number
  // of training rows before them.
  static std::pair<std::vector<int32_t>, size_t> order_rows(sdk::Params params,
                                                            const sdk::Dataset& train,
                                                            const sdk::Context& context) {
    std::vector<int32_t> rows(train.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::erase_if(rows, [&](int32_t row) { return !(train.weight(row) > 0); });
    sdk::require_weight(static_cast<double>(rows.size()));
    if (train.x.cols() == 0) throw sdk::Failure("there are no columns to take distances in");
    sdk::Random(context.seed()).shuffle(rows);
    if (rows.size() < kMinRowsToSplit) return {rows, rows.size()};
    std::vector<bool> is_validation_row(train.rows());
    for (const int32_t row : context.holdout(params["validation_fraction"].number(), false).test)
      is_validation_row[row] = true;
    const auto train_count = static_cast<size_t>(
        std::stable_partition(rows.begin(), rows.end(),
                              [&](int32_t i) { return !is_validation_row[i]; }) -
        rows.begin());
    return {rows, train_count > 0 ? train_count : rows.size()};
  }

  [[nodiscard]] Eigen::VectorXf make_point(const sdk::Matrix& x, size_t row) const {
    Eigen::VectorXf point(x.cols());
    for (size_t j = 0; j < x.cols(); ++j)
      point[static_cast<Index>(j)] = feature_scaler_.standardise(x(row, j), j);
    return point;
  }

  [[nodiscard]] TrainingSet make_examples(const sdk::Dataset& train,
                                          const std::vector<int32_t>& rows) const {
    const auto all = static_cast<Index>(train.rows());
    TrainingSet training_set{
        FloatMatrix(train.x.cols(), all),
        FloatMatrix::Zero(static_cast<Index>(sdk::output_count(train.classes.size())), all),
        std::vector<float>(all)};
    double mean_weight = 0;
    for (const int32_t row : rows)
      mean_weight += train.weight(row) / static_cast<double>(rows.size());
    for (const int32_t row : rows) {
      training_set.points.col(row) = make_point(train.x, row);
      training_set.weights[row] = static_cast<float>(train.weight(row) / mean_weight);
      if (train.classes.size() > 2) {
        training_set.targets(static_cast<Index>(train.label(row)), row) = 1;
      } else {
        training_set.targets(0, row) = train.classes.empty()
                                           ? target_scaler_.standardise(train.y[row], 0)
                                           : static_cast<float>(train.y[row]);
      }
    }
    return training_set;
  }

  void evaluate(const Eigen::VectorXf& point, std::vector<float>& scratch,
                const Eigen::Ref<Eigen::VectorXf>& outputs) const {
    expansions_[partition_tree_.find_patch(point)].evaluate(kernel_type_, point.data(), scratch,
                                                            outputs);
  }

  // Fits link_. Must run while expansions_ are fitted without `rows`.
  void calibrate(const sdk::Dataset& train, const TrainingSet& training_set,
                 std::span<const int32_t> rows) {
    rows = rows.first(std::min(rows.size(), kMaxCalibrationRows));
    FloatMatrix outputs(training_set.targets.rows(), rows.size());
    std::vector<size_t> labels;
    std::vector<double> weights;
    std::vector<float> scratch;
    for (const int32_t row : rows) {
      evaluate(training_set.points.col(row), scratch, outputs.col(std::ssize(labels)));
      labels.push_back(train.label(row));
      weights.push_back(training_set.weights[row]);
    }
    link_ = Link::fit(outputs, labels, weights);
  }

  KernelType kernel_type_ = KernelType::kLaplacian;
  Standardiser feature_scaler_;
  Standardiser target_scaler_;  // empty for classes
  Metric metric_;
  PartitionTree partition_tree_;
  std::vector<KernelExpansion> expansions_;  // by patch
  Link link_;
};

}  // namespace foldwise::kernel_ridge
