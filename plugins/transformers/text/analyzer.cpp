// The word, char and char_wb analysers.
#include "text/analyzer.hpp"

#include <foldwise/sdk/archive.hpp>

#include "text/stop_words.hpp"

namespace foldwise::text {

Analyzer::Analyzer(sdk::Params params)
    : lowercase_(params["lowercase"].flag()),
      min_n_(params["ngram_range"].item(0).count()),
      max_n_(params["ngram_range"].item(1).count()),
      token_pattern_(params["token_pattern"].text()),
      syntax_(Pattern::Syntax::kPython) {
  if (min_n_ > max_n_) throw sdk::Failure("ngram_range must not start above its end");
  if (params["token_pattern"].is_null()) throw sdk::Failure("words need a token_pattern");
  if (params["analyzer"] == "char") unit_ = Unit::kCharacter;
  if (params["analyzer"] == "char_wb") unit_ = Unit::kCharacterInWord;
  if (params["strip_accents"] == "unicode") accents_ = Accents::kStripMarks;
  if (params["strip_accents"] == "ascii") accents_ = Accents::kKeepAscii;
  const sdk::Value stop_words = params["stop_words"];
  if (stop_words.is_list()) {
    for (size_t k = 0; k < stop_words.size(); ++k) stop_words_.add(stop_words.item(k).text());
  } else if (stop_words == "english") {
    for (std::string_view rest = kEnglishStopWords; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      stop_words_.add(word);
      rest.remove_prefix(word.size() + 1);
    }
  }
  compile_pattern();
}

void Analyzer::compile_pattern() {
  const std::string_view source = strip_unicode_flag(token_pattern_);
  allows_single_characters_ = source == R"(\b\w+\b)" || source == R"(\w+)" || source == R"(\w{1,})";
  if (!allows_single_characters_ && source != R"(\b\w\w+\b)")
    pattern_.emplace(token_pattern_, syntax_);
}

void Analyzer::restore() {
  sdk::require_state(unit_ <= Unit::kCharacterInWord && accents_ <= Accents::kKeepAscii &&
                     min_n_ >= 1 && min_n_ <= max_n_ && max_n_ <= kMaxNgramLength &&
                     syntax_ <= Pattern::Syntax::kPython);
  stop_words_.restore();
  try {
    compile_pattern();
  } catch (const sdk::Failure& failure) {
    sdk::require_state(false, failure.what());
  }
}

std::span<const std::string_view> Analyzer::extract_terms(std::string_view document,
                                                          Workspace& work) const {
  normalize_text(document, lowercase_, accents_, work.normalized);
  work.terms.clear();
  if (unit_ == Unit::kCharacter) {
    extract_character_ngrams(work);
  } else if (unit_ == Unit::kCharacterInWord) {
    extract_word_bounded_ngrams(work);
  } else {
    find_tokens(work);
    drop_stop_words(work);
    if (max_n_ > 1) extract_word_ngrams(work);
  }
  return work.terms;
}

void Analyzer::find_tokens(Workspace& work) const {
  const std::string_view text = work.normalized;
  if (pattern_) return pattern_->find_all(text, work.terms);
  // Records every offset where a run of \w starts or ends, without a branch on the text.
  if (work.bounds.size() < text.size() + 2) work.bounds.resize(text.size() + 2);
  size_t* const bounds = work.bounds.data();
  size_t count = 0;
  bool inside = false;
  for (size_t position = 0; position < text.size();) {
    const Character character = classify(text, position);
    bounds[count] = position;
    count += static_cast<size_t>(character.word != inside);
    inside = character.word;
    position += character.length;
  }
  bounds[count] = text.size();
  for (size_t k = 0; k < count; k += 2) {
    const size_t length = bounds[k + 1] - bounds[k];
    if (allows_single_characters_ || length > character_length(text[bounds[k]])) {
      work.terms.emplace_back(text.data() + bounds[k], length);
    }
  }
}

void Analyzer::drop_stop_words(Workspace& work) const {
  if (stop_words_.size() == 0) return;
  std::erase_if(work.terms, [&](std::string_view token) {
    return stop_words_.find(token) != Vocabulary::kAbsent;
  });
}

// Unit k of `work.joined` starts at bounds[k] and ends `separator_length` bytes before the next.
void Analyzer::add_ngrams(std::span<const size_t> bounds, size_t separator_length,
                          Workspace& work) const {
  for (size_t n = min_n_; n <= max_n_ && n < bounds.size(); ++n) {
    for (size_t k = 0; k + n < bounds.size(); ++k) {
      work.terms.emplace_back(work.joined.data() + bounds[k],
                              bounds[k + n] - bounds[k] - separator_length);
    }
  }
}

void Analyzer::extract_word_ngrams(Workspace& work) const {
  work.joined.clear();
  work.bounds.assign(1, 0);
  for (const std::string_view token : work.terms) {
    work.joined.append(token).push_back(' ');
    work.bounds.push_back(work.joined.size());
  }
  work.terms.clear();
  add_ngrams(work.bounds, 1, work);
}

// Two or more white spaces in a row become one space; a lone one stays what it is.
void Analyzer::extract_character_ngrams(Workspace& work) const {
  const std::string_view text = work.normalized;
  work.joined.clear();
  work.bounds.clear();
  bool after_space = false;
  for (size_t position = 0; position < text.size();) {
    const Character character = classify(text, position);
    if (character.space && after_space) {
      work.joined.resize(work.bounds.back());
      work.joined.push_back(' ');
    } else {
      work.bounds.push_back(work.joined.size());
      for (const char byte : text.substr(position, character.length)) work.joined.push_back(byte);
    }
    after_space = character.space;
    position += character.length;
  }
  work.bounds.push_back(work.joined.size());
  add_ngrams(work.bounds, 0, work);
}

// Each word has a space on either side. One too short for any n-gram counts once, in full.
void Analyzer::extract_word_bounded_ngrams(Workspace& work) const {
  const std::string_view text = work.normalized;
  work.joined.clear();
  work.joined.reserve(3 * text.size());  // terms point into it while it grows
  const auto add_unit = [&](std::string_view bytes) {
    for (const char byte : bytes) work.joined.push_back(byte);
    work.bounds.push_back(work.joined.size());
  };
  for (size_t position = 0; position < text.size();) {
    const size_t begin = work.joined.size();
    work.bounds.assign(1, begin);
    while (position < text.size()) {
      const Character character = classify(text, position);
      position += character.length;
      if (character.space) break;
      if (work.bounds.size() == 1) add_unit(" ");
      add_unit(text.substr(position - character.length, character.length));
    }
    if (work.bounds.size() == 1) continue;
    add_unit(" ");
    add_ngrams(work.bounds, 0, work);
    if (work.bounds.size() <= min_n_) {
      work.terms.push_back(std::string_view(work.joined).substr(begin));
    }
  }
}

std::string Analyzer::explain_empty_vocabulary(std::span<const fw_string> documents) const {
  bool any_text = false;
  bool any_token = false;
  bool any_non_stop_word = false;
  Workspace work;
  for (const fw_string document : documents) {
    normalize_text(sdk::view(document), lowercase_, accents_, work.normalized);
    any_text |= work.normalized.find_first_not_of(" \t\r\n") != std::string::npos;
    work.terms.clear();
    find_tokens(work);
    any_token |= !work.terms.empty();
    drop_stop_words(work);
    any_non_stop_word |= !work.terms.empty();
  }
  if (!any_text) {
    return accents_ == Accents::kKeepAscii && !documents.empty()
               ? "strip_accents=\"ascii\" leaves nothing of its text"
               : "it is empty in the training rows";
  }
  if (unit_ != Unit::kWord || any_non_stop_word)
    return "every cell is shorter than ngram_range asks for";
  if (any_token) return "all its words are stop words";
  if (pattern_ || allows_single_characters_) return "nothing in it matches token_pattern";
  return R"(it has no word of two or more letters; token_pattern "\\w+" keeps one-letter words)";
}

}  // namespace foldwise::text
