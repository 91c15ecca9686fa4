// Scores that are affine in the features, as linear models and multinomial naive Bayes give them.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/plugin.hpp>
#include <span>
#include <vector>

namespace foldwise::linalg {

struct Affine {
  std::vector<double> coef;       // feature by feature, one value per output
  std::vector<double> intercept;  // one per output

  template <class Archive>
  void state(Archive& archive) {
    archive(coef, intercept);
  }

  void check(size_t cols, size_t outputs) const {
    sdk::require_state(outputs > 0 && intercept.size() == outputs && coef.size() == cols * outputs);
    sdk::require_finite_state(coef);
    sdk::require_finite_state(intercept);
  }

  // Adds the coefficients to `out` with a row per output, as scikit-learn does.
  void list(const sdk::Attributes& out, const char* coef_name, const char* intercept_name) const {
    const size_t outputs = intercept.size();
    const size_t cols = coef.size() / outputs;
    std::vector<double> rows(coef.size());
    for (size_t j = 0; j < cols; ++j) {
      for (size_t k = 0; k < outputs; ++k) rows[k * cols + j] = coef[j * outputs + k];
    }
    out.add(coef_name, rows, outputs);
    out.add(intercept_name, intercept);
  }

  // Calls visit(row, scores), which may overwrite the scores. A row gets the same bits in any
  // batch.
  template <class Visit>
  void for_each_row(const sdk::Matrix& x, const sdk::Context& context, const Visit& visit) const {
    const size_t outputs = intercept.size();
    const size_t work = (x.values().size() + 8 * x.rows()) * outputs;
    const size_t blocks = std::max<size_t>(kTaskWork / kBlockRows * x.rows() / (work + 1), 1);
    context.parallel_blocks(x.rows(), blocks * kBlockRows, [&](size_t first, size_t last) {
      if (work >= kTaskWork) context.check_stop();
      std::vector<double> scores(outputs * std::min(kBlockRows, last - first));
      for (size_t begin = first; begin < last; begin += kBlockRows) {
        const size_t rows = std::min(kBlockRows, last - begin);
        score_block(x, begin, rows, scores.data(), context);
        for (size_t i = 0; i < rows; ++i) {
          visit(begin + i, std::span(scores).subspan(i * outputs, outputs));
        }
      }
    });
  }

 private:
  static constexpr size_t kBlockRows = 512;
  static constexpr size_t kTaskWork = size_t{1} << 19;

  // Writes the scores of `rows` rows, row by row.
  void score_block(const sdk::Matrix& x, size_t begin, size_t rows, double* scores,
                   const sdk::Context& context) const;
};

}  // namespace foldwise::linalg
