// The text plugin: bags of words, plain or weighted by tf-idf.
#include <numeric>

#include "text/tfidf.hpp"
#include "text/word_counter.hpp"

namespace foldwise::text {

using namespace sdk;

// The documents are read once for all candidates that analyse them alike.
struct Vectorizer {
  using Prepared = Corpus;
  static constexpr uint32_t state_version = 2;

  static Corpus prepare(Params params, const Dataset& train, const Context& context) {
    return WordCounter::read(params, train.x, context);
  }

  void columns(const Shape& /*input*/, const Columns& out) const { counter.add_column_names(out); }

  WordCounter counter;
};

struct CountVectorizer : Vectorizer {
  static constexpr std::array manifest{WordCounter::kManifest, R"json({
    "name": "CountVectorizer",
    "doc": "Counts the words, or other terms, in one text column."})json"};

  static CountVectorizer fit_transform(Params params, const Dataset& train, const Corpus& corpus,
                                       const Output& out, const Context& context) {
    CountVectorizer model;
    model.counter.fit_and_count(params, train.x, corpus, out, context);
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    counter.count(x, out, context);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(counter);
  }

  void restore(const Shape& input) { counter.restore(input); }
};

struct TfidfVectorizer : Vectorizer {
  static constexpr std::array manifest{WordCounter::kManifest, Tfidf::kManifest, R"json({
    "name": "TfidfVectorizer",
    "doc": "Counts the terms in one text column, and gives more weight to the rare ones."})json"};

  static TfidfVectorizer fit_transform(Params params, const Dataset& train, const Corpus& corpus,
                                       const Output& out, const Context& context) {
    TfidfVectorizer model;
    const SparseOutput counts = model.counter.fit_and_count(params, train.x, corpus, out, context);
    model.weights = Tfidf(params, counts, model.counter.size(), context);
    model.weights.apply(counts, context);
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    weights.apply(counter.count(x, out, context), context);
  }

  void attributes(const Attributes& out) const { out.add("idf", weights.idf()); }

  template <class Archive>
  void state(Archive& archive) {
    archive(counter, weights);
  }

  void restore(const Shape& input) {
    counter.restore(input);
    require_state(weights.idf().size() == counter.size());
  }

  Tfidf weights;
};

class TfidfTransformer {
 public:
  static constexpr std::array manifest{Tfidf::kManifest, R"json({
    "name": "TfidfTransformer", "kind": "transformer", "agreement": "exactly",
    "doc": "Reweights columns of counts so that the rare ones weigh more.",
    "abilities": ["sparse"]})json"};

  static TfidfTransformer fit_transform(Params params, const Dataset& train, const Output& out,
                                        const Context& context) {
    const SparseOutput counts = copy_counts(train.x, params["sublinear_tf"].flag(), out, context);
    TfidfTransformer model;
    model.weights_ = Tfidf(params, counts, train.x.cols(), context);
    model.weights_.apply(counts, context);
    return model;
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    weights_.apply(copy_counts(x, weights_.sublinear(), out, context), context);
  }

  void attributes(const Attributes& out) const { out.add("idf", weights_.idf()); }

  template <class Archive>
  void state(Archive& archive) {
    archive(weights_);
  }

  void restore(const Shape& input) const { require_state(weights_.idf().size() == input.cols()); }

 private:
  // Copies the non-zero elements of `x` to `out`.
  static SparseOutput copy_counts(const Matrix& x, bool sublinear, const Output& out,
                                  const Context& context) {
    if (sublinear) {
      x.for_each([&](size_t, size_t j, double value) {
        if (value >= 0) return;
        throw Failure(FW_BAD_DATA, columns::describe_column(x, j) +
                                       " has a negative count, so sublinear_tf has no logarithm");
      });
    }
    // Calls visit(col, value) along a row.
    const auto for_each_in_row = [&](size_t i, const auto& visit) {
      const SparseRow row = x.sparse() ? x.row(i) : SparseRow{};
      for (size_t k = 0; k < row.values.size(); ++k) visit(row.indices[k], row.values[k]);
      for (size_t j = 0; !x.sparse() && j < x.cols(); ++j) visit(j, x(i, j));
    };
    std::vector<int64_t> starts(x.rows() + 1);
    runtime::parallel_for_each(context, x.rows(), x.values().size(), [&](size_t i) {
      int64_t count = 0;
      for_each_in_row(i, [&](size_t, double value) { count += value != 0 ? 1 : 0; });
      starts[i + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const SparseOutput counts = out.sparse(x.cols(), starts.back());
    std::ranges::copy(starts, counts.row_starts.begin());
    runtime::parallel_for_each(context, x.rows(), 2 * x.values().size(), [&](size_t i) {
      int32_t* cols = counts.indices.data() + starts[i];
      double* values = counts.values.data() + starts[i];
      for_each_in_row(i, [&](size_t j, double value) {
        if (value == 0) return;
        *cols++ = static_cast<int32_t>(j);
        *values++ = value;
      });
    });
    return counts;
  }

  Tfidf weights_;
};

}  // namespace foldwise::text

FOLDWISE_PLUGIN("text", FOLDWISE_VERSION, foldwise::text::CountVectorizer,
                foldwise::text::TfidfVectorizer, foldwise::text::TfidfTransformer)
