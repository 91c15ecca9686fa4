pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)

foldwise_plugin(text
  SOURCES analyzer.cpp bags.cpp character_set.cpp corpus.cpp pattern.cpp pattern_translator.cpp
    terms.cpp unicode.cpp vocabulary.cpp word_counter.cpp text.cpp
  USES columns runtime
  LINKS PkgConfig::pcre2 PkgConfig::utf8proc PkgConfig::xxhash)
