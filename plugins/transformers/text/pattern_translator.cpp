// A recursive-descent parser of the grammar of Python 3.14's re. Flags are resolved here, and each
// character, class and anchor is written out, so that none depends on PCRE2's options or version.
#include "text/pattern_translator.hpp"

#include <algorithm>
#include <cmath>
#include <foldwise/sdk/failure.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "text/character_set.hpp"
#include "text/unicode.hpp"

namespace foldwise::text {
namespace {

// A translated subpattern, with the least and greatest number of characters that it matches.
struct Fragment {
  enum class Kind : uint8_t { kAtom, kAnchor, kRepeat };

  std::string text;
  double min_width = 0;
  double max_width = 0;
  Kind kind = Kind::kAtom;
};

class PatternTranslator {
 public:
  PatternTranslator(std::string_view source, bool ascii_text)
      : source_(source), ascii_text_(ascii_text) {}

  std::string translate() {
    const Fragment pattern = parse_alternatives();
    require(is_at_end(), "unbalanced parenthesis");
    return pattern.text;
  }

 private:
  using Alphabet = CharacterSet::Alphabet;

  static constexpr size_t kMaxDepth = 100;
  static constexpr double kMaxRepeatCount = 65535;  // PCRE2's limit

  [[noreturn]] void throw_syntax_error(std::string_view reason) const {
    throw sdk::Failure("token_pattern is not a supported Python regular expression: " +
                       std::string(reason) + " before byte " + std::to_string(offset_));
  }
  void require(bool holds, std::string_view reason) const {
    if (!holds) throw_syntax_error(reason);
  }

  [[nodiscard]] bool is_at_end() const { return offset_ >= source_.size(); }
  [[nodiscard]] bool is_next_in(std::string_view characters, size_t ahead = 0) const {
    return offset_ + ahead < source_.size() && characters.contains(source_[offset_ + ahead]);
  }
  bool consume(std::string_view prefix) {
    const bool found = source_.substr(offset_).starts_with(prefix);
    if (found) offset_ += prefix.size();
    return found;
  }
  char32_t read_character() {
    require(!is_at_end(), "unexpected end of pattern");
    const int32_t point = next_code_point(source_, offset_);
    require(point >= 0, "invalid UTF-8");
    return point;
  }

  // Reads up to `max_digit_count` digits. Empty if there are fewer than `min_digit_count`.
  std::optional<double> read_number(size_t base, size_t min_digit_count, size_t max_digit_count) {
    const std::string_view digits =
        std::string_view("0123456789abcdefABCDEF").substr(0, base == 16 ? 22 : base);
    double value = 0;
    size_t count = 0;
    for (; count < max_digit_count && is_next_in(digits); ++count) {
      const size_t index = digits.find(source_[offset_++]);
      value =
          value * static_cast<double>(base) + static_cast<double>(index < 16 ? index : index - 6);
    }
    return count >= min_digit_count ? std::optional(value) : std::nullopt;
  }

  // Skips past `terminator`, which a backslash escapes. Returns false if there is none.
  bool skip_comment(char32_t terminator) {
    while (!is_at_end()) {
      const char32_t point = read_character();
      if (point == terminator) return true;
      if (point == '\\') read_character();
    }
    return false;
  }

  [[nodiscard]] bool has_flag(char flag) const { return flags_.contains(flag); }
  [[nodiscard]] Alphabet get_alphabet() const {
    if (has_flag('a')) return Alphabet::kAscii;
    return ascii_text_ ? Alphabet::kAsciiText : Alphabet::kUnicode;
  }

  Fragment parse_alternatives(size_t max_count = SIZE_MAX) {
    Fragment all = parse_sequence();
    for (size_t count = 1; consume("|"); ++count) {
      require(count < max_count, "conditional group with more than two branches");
      at_start_ = false;
      const Fragment branch = parse_sequence();
      all.text += '|' + branch.text;
      all.min_width = std::min(all.min_width, branch.min_width);
      all.max_width = std::max(all.max_width, branch.max_width);
    }
    return all;
  }

  Fragment parse_sequence() {
    std::vector<Fragment> items;
    while (!is_at_end() && !is_next_in("|)")) {
      if (has_flag('x') && is_next_in(" \t\n\r\v\f")) {
        ++offset_;
      } else if (has_flag('x') && consume("#")) {
        skip_comment('\n');
      } else if (consume("(?#")) {
        require(skip_comment(')'), "unterminated comment");
      } else if (const auto counts = parse_repeat_counts()) {
        require(!items.empty() && items.back().kind != Fragment::Kind::kAnchor,
                "nothing to repeat");
        apply_repeat(items.back(), counts->first, counts->second);
      } else if (!parse_global_flags()) {
        at_start_ = false;
        items.push_back(parse_atom());
      }
    }
    Fragment sequence;
    for (const Fragment& item : items) {
      sequence.text += item.text;
      sequence.min_width += item.min_width;
      sequence.max_width += item.max_width;
    }
    return sequence;
  }

  // A brace that does not start a repeat count is left to be read as a literal.
  std::optional<std::pair<double, double>> parse_repeat_counts() {
    if (consume("*")) return std::pair(0.0, HUGE_VAL);
    if (consume("+")) return std::pair(1.0, HUGE_VAL);
    if (consume("?")) return std::pair(0.0, 1.0);
    const size_t start = offset_;
    if (consume("{") && !is_next_in("}")) {
      const std::optional<double> low = read_number(10, 1, SIZE_MAX);
      const std::optional<double> high = consume(",") ? read_number(10, 1, SIZE_MAX) : low;
      if (consume("}")) {
        require(std::max(low, high) <= kMaxRepeatCount, "repeat count above the limit of 65535");
        return std::pair(low.value_or(0), high.value_or(HUGE_VAL));
      }
    }
    offset_ = start;
    return std::nullopt;
  }

  void apply_repeat(Fragment& item, double low, double high) {
    const bool bounded = std::isfinite(high);
    require(item.kind != Fragment::Kind::kRepeat, "multiple repeat");
    require(low <= high, "minimum repeat count above the maximum");
    // Python ends such a repeat at an empty iteration, and PCRE2 does not.
    require(!bounded || high - low < 2 || item.min_width > 0 || item.max_width == 0,
            "counted repeat of a group that can match the empty string");
    const std::string counts = '{' + std::to_string(std::lround(low)) + ',' +
                               (bounded ? std::to_string(std::lround(high)) : "") + '}';
    if (consume("+")) {
      // Python does not backtrack into an earlier iteration either.
      item.text = "(?>(?>" + item.text + ')' + counts + ')';
    } else {
      item.text += counts + (consume("?") ? "?" : "");
    }
    item.min_width *= low;
    item.max_width = high == 0 || item.max_width == 0 ? 0 : item.max_width * high;
    item.kind = Fragment::Kind::kRepeat;
  }

  Fragment parse_atom() {
    if (consume("(")) return parse_group();
    if (consume("[")) return parse_class();
    if (consume(".")) return {has_flag('s') ? "(?s:.)" : R"([^\n])", 1, 1};
    if (consume("^")) return make_anchor(has_flag('m') ? R"((?<![^\n]))" : R"(\A)");
    if (consume("$")) return make_anchor(has_flag('m') ? R"((?![^\n]))" : R"((?=\n?\z))");
    if (consume(R"(\A)")) return make_anchor(R"(\A)");
    if (consume(R"(\Z)") || consume(R"(\z)")) return make_anchor(R"(\z)");
    if (consume(R"(\b)")) return make_word_boundary(false);
    if (consume(R"(\B)")) return make_word_boundary(true);
    if (is_next_in("\\") && is_next_in("123456789", 1) &&
        !(is_next_in(kOctal, 1) && is_next_in(kOctal, 2) && is_next_in(kOctal, 3))) {
      ++offset_;
      return make_backreference(read_number(10, 1, 2) == 1);
    }
    CharacterSet set;
    if (const auto point = parse_class_member(set)) set.add_range(*point, *point);
    return make_class(std::move(set), false);
  }

  static Fragment make_anchor(std::string text) {
    return {std::move(text), 0, 0, Fragment::Kind::kAnchor};
  }

  [[nodiscard]] Fragment make_word_boundary(bool negated) const {
    // Without PCRE2_UCP, PCRE2's own boundary is that of ASCII words.
    if (get_alphabet() != Alphabet::kUnicode) return make_anchor(negated ? R"(\B)" : R"(\b)");
    CharacterSet set;
    set.add_category('w', Alphabet::kUnicode);
    const std::string word = set.to_pcre2(false) + ')';
    return make_anchor("(?(?<=" + word + (negated ? "(?=" : "(?!") + word +
                       (negated ? "|(?!" : "|(?=") + word + ')');
  }

  [[nodiscard]] Fragment make_class(CharacterSet set, bool negated) const {
    if (has_flag('i')) set.add_case_variants(get_alphabet());
    return {set.to_pcre2(negated), 1, 1};
  }

  [[nodiscard]] Fragment make_backreference(bool names_the_group) const {
    if (!names_the_group || !group_) throw_syntax_error("reference to an unknown or open group");
    require(!has_flag('i'), "backreference that ignores case");
    return {R"(\g{1})", group_->min_width, group_->max_width};
  }

  // Returns a literal character, or adds a category such as \w to `set` and returns nothing.
  std::optional<char32_t> parse_class_member(CharacterSet& set) {
    if (!consume("\\")) return read_character();
    if (is_next_in("dDsSwW")) {
      set.add_category(source_[offset_++], get_alphabet());
      return std::nullopt;
    }
    if (const auto octal = read_number(8, 1, 3)) {
      require(*octal <= 0377, "octal escape above \\377");
      return static_cast<char32_t>(*octal);
    }
    if (is_next_in("xuU")) {
      const char letter = source_[offset_++];
      const size_t digit_count = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
      const std::optional<double> point = read_number(16, digit_count, digit_count);
      if (!point || *point > CharacterSet::kMaxCodePoint)
        throw_syntax_error("bad hexadecimal escape");
      return static_cast<char32_t>(*point);
    }
    constexpr std::string_view kControlLetters = "abtnvfr";
    if (is_next_in(kControlLetters)) return '\a' + kControlLetters.find(source_[offset_++]);
    require(!consume("N"), R"(character name (write \uXXXX instead of \N{...}))");
    const char32_t point = read_character();
    require(point >= 128 || point == '_' || !classify(source_, offset_ - 1).word, "bad escape");
    return point;
  }

  Fragment parse_class() {
    const bool negated = consume("^");
    CharacterSet set;
    do {
      require(!is_at_end(), "unterminated character set");
      const std::optional<char32_t> first = parse_class_member(set);
      if (is_next_in("-") && !is_next_in("]", 1)) {
        ++offset_;
        const std::optional<char32_t> last = parse_class_member(set);
        if (!first || !last || *last < *first) throw_syntax_error("bad character range");
        set.add_range(*first, *last);
      } else if (first) {
        set.add_range(*first, *first);
      }
    } while (!consume("]"));
    return make_class(std::move(set), negated);
  }

  std::string read_flags(std::string_view allowed) {
    std::string flags;
    while (is_next_in(allowed)) flags += source_[offset_++];
    return flags;
  }

  void add_flags(const std::string& flags) {
    flags_ += flags;
    require(!has_flag('a') || !has_flag('u'), "flags a and u together");
  }

  bool parse_global_flags() {
    const size_t start = offset_;
    if (consume("(?")) {
      if (const std::string flags = read_flags("aimsux"); !flags.empty() && consume(")")) {
        require(at_start_, "global flags not at the start of the pattern");
        add_flags(flags);
        return true;
      }
    }
    offset_ = start;
    return false;
  }

  std::string_view read_group_name(char terminator) {
    const size_t end = source_.find(terminator, offset_);
    require(end != std::string_view::npos && end > offset_, "missing group name");
    const std::string_view name = source_.substr(offset_, end - offset_);
    offset_ = end + 1;
    return name;
  }

  // Parses up to and including the closing parenthesis.
  Fragment parse_group_body(const std::string& opening, size_t max_branch_count = SIZE_MAX) {
    require(++depth_ <= kMaxDepth, "groups nested more than 100 deep");
    Fragment body = parse_alternatives(max_branch_count);
    require(consume(")"), "unterminated group");
    --depth_;
    body.text = opening + body.text + ')';
    return body;
  }

  Fragment parse_capturing_group(std::string_view name) {
    if (std::exchange(has_group_, true))
      throw sdk::Failure("token_pattern may have at most one capturing group");
    for (size_t i = 0; i < name.size(); ++i) {
      require((static_cast<uint8_t>(name[i]) >= 128 || classify(name, i).word) &&
                  (name[0] < '0' || name[0] > '9'),
              "bad character in group name");
    }
    group_name_ = name;
    return group_.emplace(parse_group_body("("));
  }

  Fragment parse_conditional_group() {
    const std::string_view name = read_group_name(')');
    require(group_ && (name == "1" || name == group_name_),
            "condition on an unknown or open group");
    // The first branch is parsed apart, because a missing second one matches the empty string.
    require(++depth_ <= kMaxDepth, "groups nested more than 100 deep");
    const Fragment matched = parse_sequence();
    --depth_;
    consume("|");
    Fragment both = parse_group_body("(?(1)" + matched.text + '|', 1);
    both.min_width = std::min(both.min_width, matched.min_width);
    both.max_width = std::max(both.max_width, matched.max_width);
    return both;
  }

  Fragment parse_group() {
    if (!consume("?")) return parse_capturing_group("");
    if (consume("P<")) return parse_capturing_group(read_group_name('>'));
    if (consume("P=")) return make_backreference(read_group_name(')') == group_name_);
    if (consume("(")) return parse_conditional_group();
    if (consume(">")) return parse_group_body("(?>");
    for (const std::string lookaround : {"=", "!", "<=", "<!"}) {
      if (!consume(lookaround)) continue;
      const Fragment body = parse_group_body("(?" + lookaround);
      require(lookaround[0] != '<' || body.min_width == body.max_width,
              "lookbehind without a fixed width");
      return {"(?:" + body.text + ')'};
    }
    const std::string outer_flags = flags_;
    const std::string added = read_flags("aimsux");
    const bool removes = consume("-");
    const std::string removed = removes ? read_flags("imsx") : "";
    require(
        consume(":") && removes != removed.empty() && added.find_first_of(removed) == added.npos,
        "unknown group type or flag");
    const std::string replaced = added.find_first_of("au") == added.npos ? removed : removed + "au";
    std::erase_if(flags_, [&](char flag) { return replaced.contains(flag); });
    add_flags(added);
    Fragment body = parse_group_body("(?:");
    flags_ = outer_flags;
    return body;
  }

  static constexpr std::string_view kOctal = "01234567";

  std::string_view source_;
  bool ascii_text_;
  size_t offset_ = 0;
  size_t depth_ = 0;
  bool at_start_ = true;  // only global flags and comments precede `offset_`
  std::string flags_;     // the letters of those in force
  bool has_group_ = false;
  std::string_view group_name_;
  std::optional<Fragment> group_;  // the capturing group, once it is closed
};

}  // namespace

std::string translate_pattern(std::string_view source, bool ascii_text) {
  return PatternTranslator(source, ascii_text).translate();
}

}  // namespace foldwise::text
