// Recognises an encoding, or a format other than CSV, from the first bytes of a file.
#pragma once

#include <string_view>

namespace foldwise {

// The iconv name of the UTF-16 or UTF-32 form whose byte-order mark starts `head`; else empty.
std::string_view detect_bom_encoding(std::string_view head);

// Throws FW_BAD_DATA, naming the format, if `head` starts an archive or a binary table.
void reject_binary_format(std::string_view head);

// The same if the UTF-8 `text` starts as JSON or JSON Lines.
void reject_json(std::string_view text);

}  // namespace foldwise
