// A text column read into bags of terms, before any term is left out.
#pragma once

#include "text/analyzer.hpp"
#include "text/bags.hpp"

namespace foldwise::text {

// The distinct documents of `x`. Throws unless it is one column of text.
std::span<const fw_string> get_documents(const sdk::Matrix& x);

// The bags of a column's documents, of the terms that `vocabulary` has.
std::vector<Bags> read_bags_with_vocabulary(const sdk::Matrix& x, const Analyzer& analyzer,
                                            const Vocabulary& vocabulary,
                                            const sdk::Context& context);

struct Frequency {
  uint64_t occurrences = 0;
  uint32_t rows = 0;
};

struct Corpus {
  Corpus() = default;
  Corpus(const sdk::Matrix& x, const Analyzer& analyzer, const sdk::Context& context);

  [[nodiscard]] size_t bytes() const;

  Terms terms;  // in alphabetical order
  runtime::Aligned<Frequency> frequencies;
  std::vector<Bags> chunks;
};

}  // namespace foldwise::text
