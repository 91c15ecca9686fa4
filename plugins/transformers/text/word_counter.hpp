// Learns a vocabulary from one text column and counts its terms: what the vectorisers share.
#pragma once

#include <foldwise/sdk/plugin.hpp>

#include "text/corpus.hpp"

namespace foldwise::text {

class WordCounter {
 public:
  static constexpr const char* kManifest = R"json({
    "kind": "transformer", "agreement": "exactly",
    "abilities": ["missing", "strings", "stores_levels"],
    "differences": [
      "Of terms that tie at the max_features cut, the first in alphabetical order are kept.",
      "An empty vocabulary gives no columns and a warning instead of failing.",
      "token_pattern is refused if it has a character name, a backreference that ignores case, a condition on a group that is not yet closed, a repeat count above 65535, or a counted repeat such as {0,2} of a group that can match the empty string.",
      "A missing cell is an empty document."],
    "params": {
      "input": {"choices": ["content", "filename", "file"], "default": "content",
        "implemented": false, "doc": "The cells are the documents."},
      "encoding": {"type": "string", "default": "utf-8", "role": "inert",
        "doc": "Has no effect: the table's reader decodes the text."},
      "decode_error": {"choices": ["strict", "ignore", "replace"], "default": "strict",
        "role": "inert", "doc": "Has no effect."},
      "strip_accents": {"type": "null", "choices": ["ascii", "unicode"], "default": null,
        "role": "prepare",
        "doc": "Decompose characters, then keep only ASCII or remove only combining marks."},
      "lowercase": {"type": "bool", "default": true, "role": "prepare", "doc": "Ignore case."},
      "preprocessor": {"type": "null", "default": null, "implemented": false,
        "doc": "A Python function in scikit-learn."},
      "tokenizer": {"type": "null", "default": null, "implemented": false,
        "doc": "A Python function in scikit-learn."},
      "stop_words": {"type": ["null", "list"], "choices": ["english"], "items": {"type": "string"},
        "default": null, "when": {"analyzer": ["word"]}, "role": "prepare",
        "doc": "Words to leave out."},
      "token_pattern": {"type": ["null", "string"], "default": "(?u)\\b\\w\\w+\\b",
        "when": {"analyzer": ["word"]}, "role": "prepare",
        "doc": "A regular expression for a word, as Python's re reads it."},
      "ngram_range": {"type": "list", "items": {"type": "int", "range": "[1, 100]"},
        "length": [2, 2], "default": [1, 1], "search": [[1, 1], [1, 2]], "role": "prepare",
        "doc": "The fewest and most words or characters in a term."},
      "analyzer": {"choices": ["word", "char", "char_wb"], "default": "word", "role": "prepare",
        "doc": "Terms are made of words, of characters, or of characters within one word."},
      "max_df": {"type": ["int", "float"], "range": "[0, 1]", "int_range": "[1, inf)",
        "default": 1.0, "doc": "Leave out terms in more rows, or a greater share of rows."},
      "min_df": {"type": ["int", "float"], "range": "[0, 1]", "int_range": "[1, inf)",
        "default": 1, "doc": "Leave out terms in fewer rows, or a smaller share of rows."},
      "max_features": {"type": ["null", "int"], "range": "[1, inf)", "default": null,
        "doc": "Keep only this many of the most frequent terms."},
      "vocabulary": {"type": ["null", "list", "object"], "default": null, "role": "prepare",
        "doc": "The terms to count: a list, or an object that gives each its column number."},
      "binary": {"type": "bool", "default": false, "doc": "Count a term at most once per row."},
      "dtype": {"type": "string", "default": "float64", "role": "inert",
        "doc": "Has no effect."}}})json";

  // Tokenises `x` according to the "prepare" parameters. Returns an empty corpus if `vocabulary` is
  // set.
  static Corpus read(sdk::Params params, const sdk::Matrix& x, const sdk::Context& context);
  // Learns the vocabulary from `corpus`, the result of read() on `x`, and writes the counts.
  sdk::SparseOutput fit_and_count(sdk::Params params, const sdk::Matrix& x, const Corpus& corpus,
                                  const sdk::Output& out, const sdk::Context& context);
  sdk::SparseOutput count(const sdk::Matrix& x, const sdk::Output& out,
                          const sdk::Context& context) const;

  [[nodiscard]] size_t size() const { return vocabulary_.size(); }
  void add_column_names(const sdk::Columns& out) const {
    for (size_t id = 0; id < size(); ++id) out.add(vocabulary_.terms()[id]);
  }

  template <class Archive>
  void state(Archive& archive) {
    archive(analyzer_, vocabulary_, binary_);
  }

  void restore(const sdk::Shape& input);

 private:
  Analyzer analyzer_;
  Vocabulary vocabulary_;
  bool binary_ = false;
};

}  // namespace foldwise::text
