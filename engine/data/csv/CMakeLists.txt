foldwise_engine(csv SOURCES batch_reader.cpp text_buffer.cpp column_reader.cpp context_rows.cpp
  csv.cpp csv_table.cpp csv_writer.cpp decoding.cpp dialect.cpp header.cpp layout.cpp
  memory_limit.cpp records.cpp row_reader.cpp signatures.cpp text_source.cpp totals.cpp USES table
  LINKS ZLIB::ZLIB)

# glibc has iconv, but a prefix such as conda's brings GNU libiconv's header, which needs its library.
find_library(FOLDWISE_ICONV iconv)
if(FOLDWISE_ICONV)
  target_link_libraries(engine_csv PUBLIC ${FOLDWISE_ICONV})
endif()
