// Translates a regular expression of Python's re module into one that PCRE2 reads the same way.
#pragma once

#include <string>
#include <string_view>

namespace foldwise::text {

// The result needs PCRE2_UTF and no other option. With `ascii_text` it is faster, and valid only
// for subjects that are all ASCII. Throws if Python refuses `source` or if it has no translation.
std::string translate_pattern(std::string_view source, bool ascii_text);

}  // namespace foldwise::text
