// A user's token_pattern, matched as Python's re.findall matches it.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace foldwise::text {

class Pattern {
 public:
  // Vectorizers of state version 1 passed their pattern to PCRE2 untranslated.
  enum class Syntax : uint8_t { kPcre2, kPython };

  // Throws if `source` is not a regular expression with at most one capturing group.
  Pattern(std::string_view source, Syntax syntax);

  // Appends each match in `text`, or its group if the pattern has one.
  void find_all(std::string_view text, std::vector<std::string_view>& tokens) const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
  std::shared_ptr<pcre2_real_code_8> ascii_code_;  // gives the same matches in ASCII text, faster
  uint32_t groups_ = 0;
};

// `source` without the flag (?u), which is the default.
inline std::string_view strip_unicode_flag(std::string_view source) {
  return source.starts_with("(?u)") ? source.substr(4) : source;
}

}  // namespace foldwise::text
