// Univariate tests of a column's dependence on the target. A higher score means stronger
// dependence.
#pragma once

#include <foldwise/sdk/context.hpp>
#include <foldwise/sdk/data.hpp>
#include <vector>

namespace foldwise::selection {

// The F statistic of a one-way analysis of variance; NaN for a constant column.
std::vector<double> f_classif(const sdk::Dataset& train, const sdk::Context& context);

// The chi-squared statistic of a column's total in each class; NaN for a column of zeros.
std::vector<double> chi2(const sdk::Dataset& train, const sdk::Context& context);

// The F statistic of a linear regression on each column; 0 for a constant column.
std::vector<double> f_regression(const sdk::Dataset& train, const sdk::Context& context);

}  // namespace foldwise::selection
