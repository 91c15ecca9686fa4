// Turns a document into its terms: n-grams of words or of characters.
//
// The retained words are first joined with one space between them. Every n-gram is then a substring
// of that buffer, so no term is built or allocated.
#pragma once

#include <foldwise/sdk/value.hpp>
#include <optional>

#include "text/pattern.hpp"
#include "text/unicode.hpp"
#include "text/vocabulary.hpp"

namespace foldwise::text {

class Analyzer {
 public:
  static constexpr size_t kMaxNgramLength = 100;  // as in the manifest

  // Buffers that one thread reuses from document to document.
  struct Workspace {
    std::string normalized;
    std::string joined;
    std::vector<size_t> bounds;
    std::vector<std::string_view> terms;
  };

  Analyzer() = default;
  explicit Analyzer(sdk::Params params);

  // Valid until `work` is used again.
  std::span<const std::string_view> extract_terms(std::string_view document, Workspace& work) const;

  // Explains why `documents` yield no terms, as the final clause of a warning.
  [[nodiscard]] std::string explain_empty_vocabulary(std::span<const fw_string> documents) const;

  template <class Archive>
  void state(Archive& archive) {
    archive(unit_, lowercase_, accents_, min_n_, max_n_, token_pattern_, stop_words_);
    if (archive.version() >= 2) archive(syntax_);
  }

  void restore();

 private:
  enum class Unit : uint8_t { kWord, kCharacter, kCharacterInWord };

  void compile_pattern();
  void find_tokens(Workspace& work) const;
  void drop_stop_words(Workspace& work) const;
  void extract_word_ngrams(Workspace& work) const;
  void extract_character_ngrams(Workspace& work) const;
  void extract_word_bounded_ngrams(Workspace& work) const;
  void add_ngrams(std::span<const size_t> bounds, size_t separator_length, Workspace& work) const;

  Unit unit_ = Unit::kWord;
  bool lowercase_ = true;
  Accents accents_ = Accents::kKeep;
  size_t min_n_ = 1;
  size_t max_n_ = 1;
  std::string token_pattern_;
  Pattern::Syntax syntax_ = Pattern::Syntax::kPcre2;  // as a state of version 1 implies
  Vocabulary stop_words_;

  // Patterns that match maximal runs of \w use a hand-written scanner; any other is compiled.
  bool allows_single_characters_ = false;
  std::optional<Pattern> pattern_;
};

}  // namespace foldwise::text
