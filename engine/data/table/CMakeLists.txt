foldwise_engine(table SOURCES arrow.cpp arrow_decimal.cpp arrow_stream.cpp century.cpp dates.cpp
  dictionary_column.cpp level_matcher.cpp levels.cpp matrix.cpp memory_table.cpp numbers.cpp
  sparse.cpp string_dictionary.cpp string_sort.cpp table.cpp type_inference.cpp unicode.cpp USES
  matrix message parallel LINKS Boost::headers PkgConfig::utf8proc PkgConfig::xxhash)
