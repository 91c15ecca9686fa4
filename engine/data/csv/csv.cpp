#include "engine/data/csv/csv.hpp"

#include "engine/data/csv/csv_table.hpp"

namespace foldwise {
namespace {

std::unique_ptr<Table> read_entire_table(TextSource source, const CsvOptions& options) {
  RowReader reader(source, options, RowReader::kEntireFile, true);
  std::vector<Record> rows = reader.read_rows();
  return make_csv_table(reader, options, std::move(rows), reader.get_storage());
}

}  // namespace

std::unique_ptr<Table> read_csv(const std::string& path, const CsvOptions& options) {
  check_csv_options(options);
  return call_with_source_name(describe_path(path), [&] {
    return read_entire_table(TextSource::open_file(path, options.encoding), options);
  });
}

std::unique_ptr<Table> parse_csv(std::string_view bytes, const std::string& source,
                                 const CsvOptions& options) {
  check_csv_options(options);
  return call_with_source_name(source, [&] {
    return read_entire_table(TextSource::open_memory(bytes, options.encoding), options);
  });
}

}  // namespace foldwise
