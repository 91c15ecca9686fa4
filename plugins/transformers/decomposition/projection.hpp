// Rows as their coordinates along a set of axes: the fitted form of PCA and TruncatedSVD.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "decomposition/subspace.hpp"

namespace foldwise::decomposition {

// The result of prepare(), which candidates share whatever their n_components.
struct PreparedInput {
  // Computes `exact` if `solver_options` selects the exact solver even for one component.
  PreparedInput(const sdk::Matrix& x, bool centers, const SolverOptions& solver_options,
                const sdk::Context& context);

  [[nodiscard]] size_t bytes() const {
    return mean.size() * sizeof(double) + (exact ? exact->bytes() : 0);
  }

  bool centered;
  double bessel_correction;  // turns a mean square into a variance
  std::vector<double> mean;  // zeros unless centred
  double total_variance = 0;
  std::optional<Eigenpairs> exact;
};

class Projection {
 public:
  using Prepared = PreparedInput;

  void transform(const sdk::Matrix& x, const sdk::Output& out, const sdk::Context& context) const;

  void attributes(const sdk::Attributes& out) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(mean_, axes_, whitening_scales_, variances_, total_variance_);
  }

  void restore(const sdk::Shape& input);

 protected:
  struct Request {
    bool whitens = false;
    size_t count = 0;
    // If above 0, use the minimum number of axes that explain more than this.
    double variance_fraction = 0;
    SolverOptions solver_options;
  };

  // Finds the axes of `x` and writes its coordinates.
  void learn(const sdk::Matrix& x, const PreparedInput& prepared, const Request& request,
             const sdk::Output& out, const sdk::Context& context);
  void add_column_names(const std::string& prefix, const sdk::Columns& out) const;

 private:
  [[nodiscard]] size_t count() const { return whitening_scales_.size(); }
  // Writes the coordinates, before whitening.
  void project(const sdk::Matrix& x, const sdk::DenseOutput& out,
               const sdk::Context& context) const;
  void apply_whitening(const sdk::DenseOutput& out, const sdk::Context& context) const;
  void compute_origin();

  std::vector<double> mean_;
  std::vector<double> axes_;              // for each input column, its weight in every axis
  std::vector<double> whitening_scales_;  // each coordinate's factor: 1 unless whitened
  std::vector<double> variances_;
  double total_variance_ = 0;
  std::vector<double> origin_;  // the coordinates of a row of zeros, before whitening
};

}  // namespace foldwise::decomposition
