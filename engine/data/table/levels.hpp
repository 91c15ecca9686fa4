// Converts a dictionary-encoded column to the levels of a category or of free text.
#pragma once

#include "engine/data/table/dictionary_column.hpp"

namespace foldwise {

// The result has the requested kind, or else the one that is inferred from the entries.
Column read_levels(DictionaryColumn& column);

}  // namespace foldwise
