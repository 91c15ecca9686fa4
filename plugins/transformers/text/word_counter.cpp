// Chooses the terms that become columns.
#include "text/word_counter.hpp"

#include <functional>

#include "columns/cells.hpp"

namespace foldwise::text {
namespace {

Vocabulary parse_vocabulary(sdk::Value specified) {
  std::vector<std::optional<std::string_view>> terms(specified.size());
  for (size_t k = 0; k < specified.size(); ++k) {
    const sdk::Value item = specified.item(k);
    if (specified.is_list() && item.is_string()) terms[k] = item.text();
    if (specified.is_object() && item.is_int() && item.number() >= 0 &&
        item.number() < terms.size()) {
      terms[item.count()] = specified.key(k);
    }
  }
  Vocabulary vocabulary;
  for (const auto& term : terms) {
    if (term) vocabulary.add(*term);
  }
  if (terms.empty() || vocabulary.size() != terms.size()) {
    throw sdk::Failure("vocabulary must list distinct strings, or number them from 0 without gaps");
  }
  return vocabulary;
}

// Keeps, in their order, the `limit` of `ids` with the most occurrences, and the earliest of a tie.
void keep_most_frequent(std::vector<int32_t>& ids, std::span<const Frequency> frequencies,
                        size_t limit, bool binary) {
  const auto occurrences = [&](int32_t id) {
    return binary ? frequencies[id].rows : frequencies[id].occurrences;
  };
  std::vector<uint64_t> ranked(ids.size());
  std::ranges::transform(ids, ranked.begin(), occurrences);
  std::nth_element(ranked.data(), &ranked[limit - 1], ranked.data() + ranked.size(),
                   std::greater());
  const uint64_t threshold = ranked[limit - 1];
  size_t ties = std::count(ranked.data(), ranked.data() + limit, threshold);
  size_t retained_count = 0;
  for (const int32_t id : ids) {
    if (occurrences(id) < threshold || (occurrences(id) == threshold && ties == 0)) continue;
    ties -= occurrences(id) == threshold ? 1 : 0;
    ids[retained_count++] = id;
  }
  ids.resize(retained_count);
}

// The terms that min_df, max_df and max_features leave, in alphabetical order.
std::vector<int32_t> choose_terms(sdk::Params params, std::span<const Frequency> frequencies,
                                  size_t rows) {
  const auto to_row_count = [&](sdk::Value bound) {
    return bound.number() * (bound.is_int() ? 1 : static_cast<double>(rows));
  };
  const double min_rows = to_row_count(params["min_df"]);
  const double max_rows = to_row_count(params["max_df"]);
  if (max_rows < min_rows) {
    throw sdk::Failure("max_df allows fewer of the " + std::to_string(rows) +
                       " training rows than min_df asks for");
  }
  std::vector<int32_t> ids;
  for (size_t id = 0; id < frequencies.size(); ++id) {
    const double document_frequency = frequencies[id].rows;
    if (document_frequency >= min_rows && document_frequency <= max_rows)
      ids.push_back(static_cast<int32_t>(id));
  }
  const sdk::Value limit = params["max_features"];
  if (!limit.is_null() && limit.number() < ids.size()) {
    keep_most_frequent(ids, frequencies, limit.count(), params["binary"].flag());
  }
  return ids;
}

}  // namespace

Corpus WordCounter::read(sdk::Params params, const sdk::Matrix& x, const sdk::Context& context) {
  return params["vocabulary"].is_null() ? Corpus(x, Analyzer(params), context) : Corpus();
}

sdk::SparseOutput WordCounter::fit_and_count(sdk::Params params, const sdk::Matrix& x,
                                             const Corpus& corpus, const sdk::Output& out,
                                             const sdk::Context& context) {
  analyzer_ = Analyzer(params);
  binary_ = params["binary"].flag();
  if (!params["vocabulary"].is_null()) {
    vocabulary_ = parse_vocabulary(params["vocabulary"]);
    return count(x, out, context);
  }

  const Terms& corpus_terms = corpus.terms;
  const std::vector<int32_t> chosen = choose_terms(params, corpus.frequencies, x.rows());
  if (chosen.empty()) {
    context.warn("empty_vocabulary", columns::describe_column(x, 0) + " gives no text features: " +
                                         (corpus_terms.size() == 0
                                              ? analyzer_.explain_empty_vocabulary(get_documents(x))
                                              : "min_df and max_df leave out all its terms"));
  }
  context.check_stop();
  context.add_work(20.0 * static_cast<double>(chosen.size()));
  vocabulary_ = Vocabulary(corpus_terms.subset(chosen));
  std::vector<int32_t> column_by_id;
  if (chosen.size() < corpus_terms.size()) {
    column_by_id.assign(corpus_terms.size(), Vocabulary::kAbsent);
    for (size_t k = 0; k < chosen.size(); ++k) column_by_id[chosen[k]] = static_cast<int32_t>(k);
  }
  return write_counts(corpus.chunks, x.column(0), {size(), column_by_id, binary_}, out, context);
}

sdk::SparseOutput WordCounter::count(const sdk::Matrix& x, const sdk::Output& out,
                                     const sdk::Context& context) const {
  const std::vector<Bags> chunks = read_bags_with_vocabulary(x, analyzer_, vocabulary_, context);
  return write_counts(chunks, x.column(0), {size(), {}, binary_}, out, context);
}

void WordCounter::restore(const sdk::Shape& input) {
  sdk::require_state(input.cols() == 1);
  analyzer_.restore();
  vocabulary_.restore();
}

}  // namespace foldwise::text
