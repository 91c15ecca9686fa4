/* The embedding API. docs/embedding.md has examples and lists the keys of each JSON argument.
 *
 * Rules for every function:
 *  - Text is UTF-8. Options and results are JSON; NULL options mean the defaults.
 *  - One that can fail returns a status. If `error` is not NULL, a failed call sets *error to an
 *    object for the caller to release, and a successful one sets it to NULL. A failed call leaves
 *    nothing else to release.
 *  - Inputs are copied unless a function says that they are lent.
 *  - Handles may be released in any order, and releasing NULL does nothing.
 *  - Engines, tables, models and bindings may be used from many threads at once. A search, study or
 *    builder is for one thread at a time, except where a function says otherwise.
 *  - The library prints nothing, and leaves signals, the locale and the floating-point mode alone.
 */
#ifndef FOLDWISE_FOLDWISE_H
#define FOLDWISE_FOLDWISE_H

#include <foldwise/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fw_error fw_error;
typedef struct fw_buffer fw_buffer;
typedef struct fw_engine fw_engine;
typedef struct fw_builder fw_builder;
typedef struct fw_table fw_table;
typedef struct fw_search fw_search;
typedef struct fw_units fw_units;
typedef struct fw_model fw_model;
typedef struct fw_binding fw_binding;
typedef struct fw_study fw_study;
struct fw_plugin;
struct ArrowSchema;
struct ArrowArray;

/* ---- The library, errors and buffers ---- */

FW_EXPORT const char* fw_version(void);
FW_EXPORT uint32_t fw_abi_version(void);

FW_EXPORT const char* fw_error_message(const fw_error* error);
FW_EXPORT void fw_error_release(fw_error* error);

/* Bytes that the caller owns, followed by a zero byte that the length leaves out. */
FW_EXPORT const char* fw_buffer_data(const fw_buffer* buffer);
FW_EXPORT size_t fw_buffer_length(const fw_buffer* buffer);
FW_EXPORT void fw_buffer_release(fw_buffer* buffer);

/* Parses JSON as the library does, with its limits, and gives it back compactly. `what` names the
 * text in messages. For a client that edits a user's spec before passing it on. */
FW_EXPORT fw_status fw_json_check(fw_string text, const char* what, fw_buffer** json,
                                  fw_error** error);

/* ---- Engines ---- */

/* Loads the plugins. Options: plugins, threads, memory_mb, cache_mb, cpu. */
FW_EXPORT fw_status fw_engine_create(const char* options, fw_engine** engine, fw_error** error);
/* Adds components of the host program (see plugin.h). `plugin` is lent for as long as anything made
 * by the engine lives. */
FW_EXPORT fw_status fw_engine_register(fw_engine* engine, const struct fw_plugin* plugin,
                                       fw_error** error);
/* One component's manifest or, if `name` is NULL, all that is loaded. */
FW_EXPORT fw_status fw_engine_describe(const fw_engine* engine, const char* name, fw_buffer** json,
                                       fw_error** error);
/* Runs one check of the conformance suite on a component, in this process, and gives {"passed",
 * "message"}. If `check` is NULL, lists those that apply. A faulty component may crash or hang. */
FW_EXPORT fw_status fw_engine_check(const fw_engine* engine, const char* component,
                                    const char* check, fw_buffer** json, fw_error** error);
FW_EXPORT void fw_engine_release(fw_engine* engine);

/* ---- Tables ---- */

/* The path "-" is standard input. docs/data.md lists the options. */
FW_EXPORT fw_status fw_table_read_csv(const fw_engine* engine, const char* path,
                                      const char* options, fw_table** table, fw_error** error);
FW_EXPORT fw_status fw_table_parse_csv(const fw_engine* engine, fw_string bytes,
                                       const char* options, fw_table** table, fw_error** error);
FW_EXPORT size_t fw_table_rows(const fw_table* table);
/* A JSON list of the reader's warnings, such as lines that it left out. */
FW_EXPORT fw_status fw_table_warnings(const fw_table* table, fw_buffer** json, fw_error** error);
/* How the table is read, under the roles and types in `spec`, which may be NULL. */
FW_EXPORT fw_status fw_table_inspect(const fw_engine* engine, const fw_table* table,
                                     const char* spec, fw_buffer** json, fw_error** error);
FW_EXPORT void fw_table_release(fw_table* table);

typedef int32_t fw_element;
enum { FW_DOUBLE = 0, FW_FLOAT = 1, FW_INT64 = 2, FW_UINT64 = 3, FW_BOOL = 4 /* one byte */ };

/* A builder makes a table from memory, column by column. Strides are in bytes; NaN is missing. */
FW_EXPORT fw_status fw_builder_create(size_t rows, fw_builder** builder, fw_error** error);
FW_EXPORT fw_status fw_builder_add_numbers(fw_builder* builder, const char* name,
                                           fw_element element, const void* data, ptrdiff_t stride,
                                           fw_error** error);
/* Seconds since 1970-01-01T00:00:00Z. */
FW_EXPORT fw_status fw_builder_add_dates(fw_builder* builder, const char* name,
                                         const double* seconds, fw_error** error);
/* Typed as a file's cells are. A string whose data is NULL is missing. */
FW_EXPORT fw_status fw_builder_add_strings(fw_builder* builder, const char* name,
                                           const fw_string* strings, fw_error** error);
/* A category: indices into `levels`, negative where missing. */
FW_EXPORT fw_status fw_builder_add_codes(fw_builder* builder, const char* name,
                                         const int32_t* codes, const fw_string* levels,
                                         size_t level_count, fw_error** error);
/* The strings and levels that are added after this are taken exactly as given: none is trimmed,
 * normalised or, unless it is empty, read as missing. */
FW_EXPORT fw_status fw_builder_keep_spelling(fw_builder* builder, fw_error** error);
/* With NULL names the columns are x0, x1 and so on. If `lend` is nonzero the data is not copied,
 * and must stay as it is until the table is released. */
FW_EXPORT fw_status fw_builder_add_matrix(fw_builder* builder, const char* const* names,
                                          fw_element element, const void* data, size_t cols,
                                          ptrdiff_t row_stride, ptrdiff_t col_stride, int32_t lend,
                                          fw_error** error);
/* One block of sparse features, which follows the named columns. */
FW_EXPORT fw_status fw_builder_add_csr(fw_builder* builder, size_t cols, const int64_t* row_starts,
                                       const int32_t* indices, const double* values,
                                       fw_error** error);
/* The same without a copy: the arrays must stay as they are until the table is released. */
FW_EXPORT fw_status fw_builder_lend_csr(fw_builder* builder, size_t cols, const int64_t* row_starts,
                                        const int32_t* indices, const double* values,
                                        fw_error** error);
/* The children of a struct array of the Arrow C Data Interface. The caller still releases both. */
FW_EXPORT fw_status fw_builder_add_arrow(fw_builder* builder, const struct ArrowSchema* schema,
                                         const struct ArrowArray* array, fw_error** error);
/* After this the builder can only be released. */
FW_EXPORT fw_status fw_builder_finish(fw_builder* builder, fw_table** table, fw_error** error);
FW_EXPORT void fw_builder_release(fw_builder* builder);

/* ---- Searches ---- */

/* Checks the spec against the table, which is not needed afterwards. The spec's `seconds` count
 * from here. Options: folder, overwrite, out_of_fold, importance, seconds_spent. Without a folder
 * no file is written. */
FW_EXPORT fw_status fw_search_create(const fw_engine* engine, const fw_table* table,
                                     const char* spec, const char* options, fw_search** search,
                                     fw_error** error);

/* Both are called on the thread that called fw_search_run, and either may be NULL. */
typedef struct fw_callbacks {
  size_t size;
  void* user;
  /* About ten times a second, with what fw_search_progress gives. Return nonzero to cancel. */
  int32_t (*progress)(void* user, const char* json);
  /* Once for each of the result's warnings. */
  void (*log)(void* user, const char* code, const char* message);
} fw_callbacks;

/* Runs the search to its end. A cancelled search succeeds, with the best so far, if any trial has
 * ended. `callbacks` may be NULL. */
FW_EXPORT fw_status fw_search_run(fw_search* search, const fw_callbacks* callbacks,
                                  fw_error** error);
/* These two may be called from any thread; fw_search_cancel also from a signal handler. */
FW_EXPORT void fw_search_cancel(fw_search* search);
FW_EXPORT fw_status fw_search_progress(const fw_search* search, fw_buffer** json, fw_error** error);
FW_EXPORT fw_status fw_search_result(const fw_search* search, fw_buffer** json, fw_error** error);
/* The result with only its ten best trials, and as many more as its ensemble needs. */
FW_EXPORT fw_status fw_search_summary(const fw_search* search, fw_buffer** json, fw_error** error);
FW_EXPORT fw_status fw_search_model(const fw_search* search, fw_model** model, fw_error** error);
FW_EXPORT void fw_search_release(fw_search* search);

/* ---- Running a search's work elsewhere ----
 * Take the waiting units; have any search made from the same table, spec and plugin files compute
 * them; submit each result; repeat until none are waiting; then call fw_search_run. A unit stays
 * waiting until its result is submitted, so one that is lost can be computed again. */

FW_EXPORT fw_status fw_search_take_units(fw_search* search, fw_units** units, fw_error** error);
/* Gives the results in the order of the units. */
FW_EXPORT fw_status fw_search_compute_units(fw_search* search, const fw_string* units, size_t count,
                                            fw_units** results, fw_error** error);
FW_EXPORT fw_status fw_search_submit_unit(fw_search* search, fw_string unit, fw_string result,
                                          fw_error** error);
FW_EXPORT size_t fw_units_count(const fw_units* units);
/* The bytes last as long as the list. */
FW_EXPORT fw_string fw_units_bytes(const fw_units* units, size_t index);
/* Units of equal affinity share the most work, so are best computed in one call. */
FW_EXPORT uint64_t fw_units_affinity(const fw_units* units, size_t index);
FW_EXPORT void fw_units_release(fw_units* units);

/* ---- Models ---- */

/* Fits the spec's pipeline as written. `warnings`, if not NULL, receives a JSON list. */
FW_EXPORT fw_status fw_model_fit(const fw_engine* engine, const fw_table* table, const char* spec,
                                 fw_model** model, fw_buffer** warnings, fw_error** error);
FW_EXPORT fw_status fw_model_load(const fw_engine* engine, const char* path, fw_model** model,
                                  fw_error** error);
FW_EXPORT fw_status fw_model_from_bytes(const fw_engine* engine, fw_string bytes, fw_model** model,
                                        fw_error** error);
/* Writes the file whole or not at all. */
FW_EXPORT fw_status fw_model_save(const fw_model* model, const char* path, fw_error** error);
FW_EXPORT fw_status fw_model_to_bytes(const fw_model* model, fw_buffer** bytes, fw_error** error);
/* Its task, columns, classes and pipeline; if `learned` is nonzero, also its plugins, transformed
 * feature names and coefficients. */
FW_EXPORT fw_status fw_model_describe(const fw_model* model, int32_t learned, fw_buffer** json,
                                      fw_error** error);
/* 0 for regression. */
FW_EXPORT size_t fw_model_class_count(const fw_model* model);
/* As the user wrote it; NULL past the last. It lasts as long as the model. */
FW_EXPORT const char* fw_model_class_label(const fw_model* model, size_t index);

typedef int32_t fw_response;
enum {
  FW_VALUES = 0,  /* one per row: a number, or the index of a class */
  FW_PROBA = 1,   /* one per class */
  FW_DECISION = 2 /* one per class; with two classes one, positive for the second */
};

/* Writes row after row into `out`, which holds `capacity` numbers. Columns are found by name. */
FW_EXPORT fw_status fw_model_predict(const fw_model* model, const fw_table* table,
                                     fw_response response, double* out, size_t capacity,
                                     fw_error** error);
/* In the next three, `warnings` may be NULL, or receives a JSON list of what was left out. */
/* The CSV text that `foldwise predict` prints. Options: proba, keep. */
FW_EXPORT fw_status fw_model_predict_csv(const fw_model* model, const fw_table* table,
                                         const char* options, fw_buffer** csv, fw_buffer** warnings,
                                         fw_error** error);
/* An object from scorer name to score. Options: scoring. */
FW_EXPORT fw_status fw_model_score(const fw_model* model, const fw_table* table,
                                   const char* options, fw_buffer** json, fw_buffer** warnings,
                                   fw_error** error);
/* Permutation importance of the columns. Options: scoring, repeats, seed. */
FW_EXPORT fw_status fw_model_explain(const fw_model* model, const fw_table* table,
                                     const char* options, fw_buffer** json, fw_buffer** warnings,
                                     fw_error** error);
FW_EXPORT void fw_model_release(fw_model* model);

/* ---- One row at a time ---- */

/* A number or date column reads `number` (NaN if missing); a category or text column reads `text`
 * (NULL or empty if missing), exactly as given. Frozen. */
typedef struct fw_cell {
  double number;
  fw_string text;
} fw_cell;

/* Matches the caller's columns to the model's once. Columns that the model lacks are ignored. */
FW_EXPORT fw_status fw_binding_create(const fw_model* model, const char* const* names, size_t count,
                                      fw_binding** binding, fw_error** error);
/* `row` has one cell for each name. It runs on the caller's thread and takes no lock. */
FW_EXPORT fw_status fw_binding_predict(const fw_binding* binding, const fw_cell* row,
                                       fw_response response, double* out, size_t capacity,
                                       fw_error** error);
FW_EXPORT void fw_binding_release(fw_binding* binding);

/* ---- Studies: a strategy applied to any objective ---- */

/* The spec's keys: space, strategy, direction, seed, budget. */
FW_EXPORT fw_status fw_study_create(const fw_engine* engine, const char* spec, fw_study** study,
                                    fw_error** error);
/* {"number", "params", "fraction"}, or null if there is nothing to try until more is told, or ever.
 */
FW_EXPORT fw_status fw_study_ask(fw_study* study, fw_buffer** json, fw_error** error);
/* A value that is not finite fails the trial. */
FW_EXPORT fw_status fw_study_tell(fw_study* study, size_t number, double value, fw_error** error);
/* {"best_params", "best_value", "trials"} */
FW_EXPORT fw_status fw_study_result(const fw_study* study, fw_buffer** json, fw_error** error);
FW_EXPORT void fw_study_release(fw_study* study);

#ifdef __cplusplus
}
#endif
#endif
