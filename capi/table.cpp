// Tables, from files and from memory.
#include "capi/boundary.hpp"
#include "engine/data/table/arrow_stream.hpp"
#include "engine/output/result_json.hpp"
#include "engine/session/inspect_table.hpp"

using namespace foldwise;
using namespace foldwise::capi;

struct fw_builder {
  std::unique_ptr<TableBuilder> open;
};

namespace {

TableBuilder& get_open_builder(fw_builder* builder) {
  if (!require_non_null(builder, "builder")->open) fail(FW_BAD_ARGUMENT, "the builder is finished");
  return *builder->open;
}

// Validates an array with one element per row, which may be NULL only if there are no rows.
template <class T>
const T* require_row_array(fw_builder* builder, const T* array, const char* name) {
  return get_open_builder(builder).rows() > 0 ? require_non_null(array, name) : array;
}

Element to_element(fw_element element) {
  constexpr std::array kElements{Element::kDouble, Element::kFloat, Element::kInt64,
                                 Element::kUint64, Element::kBool};
  if (static_cast<size_t>(element) >= kElements.size())
    fail(FW_BAD_ARGUMENT, "{} is not an fw_element", element);
  return kElements[element];
}

void set_csr(TableBuilder& builder, size_t cols, const int64_t* row_starts, const int32_t* indices,
             const double* values, bool lend) {
  const size_t rows = builder.rows();
  const int64_t entries = require_non_null(row_starts, "row_starts")[rows];
  if (entries < 0 || (entries > 0 && (indices == nullptr || values == nullptr))) {
    fail(FW_BAD_ARGUMENT, "the sparse matrix's arrays do not hold its {} entries", entries);
  }
  builder.set_sparse(
      {cols, {values, values + entries}, {row_starts, rows + 1}, {indices, indices + entries}},
      lend);
}

template <class Read>
fw_status make_table(const fw_engine* engine, const char* options, fw_table** table,
                     fw_error** error, Read&& read) {
  return invoke_api(error, [&] {
    fw_table*& out = reset_output(table, "table");
    const Resources& resources = require_non_null(engine, "engine")->engine.resources;
    const CsvOptions parsed =
        parse_csv_options(parse_options(options), resources.memory->capacity());
    out = new fw_table{run_in_arena(*resources.arena, [&] { return read(parsed); })};
  });
}

}  // namespace

fw_status fw_table_read_csv(const fw_engine* engine, const char* path, const char* options,
                            fw_table** table, fw_error** error) {
  return make_table(engine, options, table, error, [&](const CsvOptions& parsed) {
    return read_csv(require_non_null(path, "path"), parsed);
  });
}

fw_status fw_table_parse_csv(const fw_engine* engine, fw_string bytes, const char* options,
                             fw_table** table, fw_error** error) {
  return make_table(engine, options, table, error, [&](const CsvOptions& parsed) {
    return parse_csv(to_string_view(bytes, "bytes"), "the table", parsed);
  });
}

size_t fw_table_rows(const fw_table* table) {
  return table != nullptr ? table->table->rows() : 0;
}

fw_status fw_table_warnings(const fw_table* table, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    return to_text(serialize_warnings(require_non_null(table, "table")->table->warnings()));
  });
}

fw_status fw_table_inspect(const fw_engine* engine, const fw_table* table, const char* spec,
                           fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    return run_in_arena(*require_non_null(engine, "engine")->engine.resources.arena, [&] {
      return to_text(inspect_table(*require_non_null(table, "table")->table,
                                   spec != nullptr ? parse_spec(spec) : Json()));
    });
  });
}

void fw_table_release(fw_table* table) {
  delete table;
}

fw_status fw_builder_create(size_t rows, fw_builder** builder, fw_error** error) {
  return invoke_api(error, [&] {
    fw_builder*& out = reset_output(builder, "builder");
    out = new fw_builder{std::make_unique<TableBuilder>(rows)};
  });
}

fw_status fw_builder_from_arrow_stream(ArrowArrayStream* stream, fw_builder** builder,
                                       fw_error** error) {
  return invoke_api(error, [&] {
    fw_builder*& out = reset_output(builder, "builder");
    const FloatMode mode;
    out = new fw_builder{read_arrow_stream(*require_non_null(stream, "stream"))};
  });
}

size_t fw_builder_row_count(const fw_builder* builder) {
  return builder != nullptr && builder->open ? builder->open->rows() : 0;
}

fw_status fw_builder_add_numbers(fw_builder* builder, const char* name, fw_element element,
                                 const void* data, ptrdiff_t stride, fw_error** error) {
  return invoke_api(error, [&] {
    get_open_builder(builder).add_numbers(require_non_null(name, "name"), to_element(element),
                                          require_row_array(builder, data, "data"), stride);
  });
}

fw_status fw_builder_add_dates(fw_builder* builder, const char* name, const double* seconds,
                               fw_error** error) {
  return invoke_api(error, [&] {
    get_open_builder(builder).add_dates(require_non_null(name, "name"),
                                        require_row_array(builder, seconds, "seconds"));
  });
}

fw_status fw_builder_add_strings(fw_builder* builder, const char* name, const fw_string* strings,
                                 fw_error** error) {
  return invoke_api(error, [&] {
    require_row_array(builder, strings, "strings");
    get_open_builder(builder).add_strings(require_non_null(name, "name"), [&](size_t row) {
      return strings[row].data != nullptr ? sdk::view(strings[row]) : std::string_view();
    });
  });
}

fw_status fw_builder_add_codes(fw_builder* builder, const char* name, const int32_t* codes,
                               const fw_string* levels, size_t level_count, fw_error** error) {
  return invoke_api(error, [&] {
    std::vector<std::string> copies(level_count);
    for (size_t i = 0; i < level_count; ++i)
      copies[i] = to_string_view(require_non_null(levels, "levels")[i], "levels");
    get_open_builder(builder).add_codes(require_non_null(name, "name"),
                                        require_row_array(builder, codes, "codes"), copies);
  });
}

fw_status fw_builder_keep_spelling(fw_builder* builder, fw_error** error) {
  return invoke_api(error, [&] { get_open_builder(builder).enable_verbatim(); });
}

fw_status fw_builder_add_matrix(fw_builder* builder, const char* const* names, fw_element element,
                                const void* data, size_t cols, ptrdiff_t row_stride,
                                ptrdiff_t col_stride, int32_t lend, fw_error** error) {
  return invoke_api(error, [&] {
    std::vector<std::string> copies(names != nullptr ? cols : 0);
    for (size_t i = 0; i < copies.size(); ++i) copies[i] = require_non_null(names[i], "names");
    get_open_builder(builder).add_matrix(
        {to_element(element), require_row_array(builder, data, "data"), cols, row_stride,
         col_stride},
        copies, lend != 0);
  });
}

fw_status fw_builder_add_csr(fw_builder* builder, size_t cols, const int64_t* row_starts,
                             const int32_t* indices, const double* values, fw_error** error) {
  return invoke_api(
      error, [&] { set_csr(get_open_builder(builder), cols, row_starts, indices, values, false); });
}

fw_status fw_builder_lend_csr(fw_builder* builder, size_t cols, const int64_t* row_starts,
                              const int32_t* indices, const double* values, fw_error** error) {
  return invoke_api(
      error, [&] { set_csr(get_open_builder(builder), cols, row_starts, indices, values, true); });
}

fw_status fw_builder_add_arrow(fw_builder* builder, const ArrowSchema* schema,
                               const ArrowArray* array, fw_error** error) {
  return invoke_api(error, [&] {
    const FloatMode mode;
    add_arrow_columns(get_open_builder(builder), *require_non_null(schema, "schema"),
                      std::array{require_non_null(array, "array")});
  });
}

fw_status fw_builder_add_unreadable(fw_builder* builder, const char* name, const char* message,
                                    fw_error** error) {
  return invoke_api(error, [&] {
    get_open_builder(builder).add_unreadable(require_non_null(name, "name"),
                                             require_non_null(message, "message"));
  });
}

fw_status fw_builder_finish(fw_builder* builder, fw_table** table, fw_error** error) {
  return invoke_api(error, [&] {
    fw_table*& out = reset_output(table, "table");
    std::unique_ptr<Table> finished = std::move(get_open_builder(builder)).finish();
    builder->open.reset();
    out = new fw_table{std::move(finished)};
  });
}

void fw_builder_release(fw_builder* builder) {
  delete builder;
}
