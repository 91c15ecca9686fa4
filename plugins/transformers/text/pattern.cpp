// Token patterns on PCRE2's interpreter. Its JIT would turn a stored pattern into machine code.
#include "text/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <foldwise/sdk/failure.hpp>

#include "text/pattern_translator.hpp"
#include "text/unicode.hpp"

namespace foldwise::text {
namespace {

[[noreturn]] void throw_pcre2_error(const char* what, int error) {
  std::array<PCRE2_UCHAR, 256> reason{};
  pcre2_get_error_message(error, reason.data(), reason.size());
  throw sdk::Failure(std::string(what) + reinterpret_cast<const char*>(reason.data()));
}

std::shared_ptr<pcre2_code> compile_pcre2(std::string_view source, uint32_t options) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* const code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(),
                                         PCRE2_UTF | options, &error, &offset, nullptr);
  if (code == nullptr) throw_pcre2_error("token_pattern cannot be compiled: ", error);
  return {code, pcre2_code_free};
}

}  // namespace

Pattern::Pattern(std::string_view source, Syntax syntax) {
  if (syntax == Syntax::kPython) {
    code_ = compile_pcre2(translate_pattern(source, false), 0);
    ascii_code_ = compile_pcre2(translate_pattern(source, true), 0);
  } else {
    code_ = ascii_code_ = compile_pcre2(strip_unicode_flag(source),
                                        PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C | PCRE2_ALT_BSUX);
  }
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups_);
  if (groups_ > 1) throw sdk::Failure("token_pattern may have at most one capturing group");
}

void Pattern::find_all(std::string_view text, std::vector<std::string_view>& tokens) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create(2, nullptr), pcre2_match_data_free);
  if (!match) throw std::bad_alloc();
  const PCRE2_SIZE* const ends = pcre2_get_ovector_pointer(match.get());
  const pcre2_code* const code = (is_ascii(text) ? ascii_code_ : code_).get();
  size_t position = 0;
  uint32_t options = 0;
  while (true) {
    const int found = pcre2_match(code, reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                  position, options, match.get(), nullptr);
    if (found == PCRE2_ERROR_NOMATCH) return;
    if (found < 0) throw_pcre2_error("token_pattern cannot be matched: ", found);
    const PCRE2_SIZE* const token = ends + 2 * groups_;
    tokens.push_back(token[0] < token[1] ? text.substr(token[0], token[1] - token[0])
                                         : text.substr(0, 0));
    options = PCRE2_NO_UTF_CHECK | (ends[0] >= ends[1] ? PCRE2_NOTEMPTY_ATSTART : 0);
    position = ends[1];
  }
}

}  // namespace foldwise::text
