/* The plugin ABI: the entry point, the data that a plugin sees and the services that the host
 * lends.
 *
 * A plugin exports one symbol, foldwise_plugin. Each of its components has a JSON manifest, which
 * declares its parameters and abilities, and implements interfaces from ext/, found by name.
 * docs/plugins.md describes the manifest.
 *
 * Rules for every interface:
 *  - A struct that starts with `size` may grow at its end; set it to sizeof. Others are frozen.
 *  - What the host passes is valid until the call returns, unless the function says otherwise.
 *  - Calls arrive on any thread and many at once. A fitted model never changes.
 *  - A call that fails sets its reason with fw_context.fail and leaves nothing to release.
 *  - A result depends on the arguments and fw_context.seed alone: never on threads, memory or time.
 */
#ifndef FOLDWISE_PLUGIN_H
#define FOLDWISE_PLUGIN_H

#include <foldwise/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  FW_VALUE_NULL = 0,
  FW_VALUE_BOOL = 1,
  FW_VALUE_INT = 2,
  FW_VALUE_FLOAT = 3,
  FW_VALUE_STRING = 4,
  FW_VALUE_LIST = 5,
  FW_VALUE_OBJECT = 6
};

/* A parameter's value. A component's parameters arrive as one object that holds every declared
 * parameter, in the manifest's order, already checked and with defaults filled in. Frozen. */
typedef struct fw_value {
  int32_t type;
  double number; /* BOOL, INT, FLOAT */
  fw_string text;
  size_t count; /* LIST, OBJECT */
  const struct fw_value* items;
  const fw_string* keys; /* OBJECT */
} fw_value;

/* A column's description. The cells of a category or text column are indices into `levels`, which
 * holds, in byte order, the strings that occur in this matrix. Another matrix has other levels, so
 * a model remembers strings, never indices. Frozen. */
typedef struct fw_column {
  fw_string name;
  fw_kind kind;
  size_t cardinality;
  const fw_string* levels;
} fw_column;

/* Features. A missing cell is NaN; no cell is infinite or beyond the range of float.
 * Dense (row_starts is NULL): column j is values[j * rows] onwards.
 * Sparse (CSR): row i is values and indices from row_starts[i] to row_starts[i + 1], with indices
 * ascending. Only components that declare the ability meet sparse, missing or string cells. */
typedef struct fw_matrix {
  size_t size;
  size_t rows;
  size_t cols;
  const fw_column* columns;
  const double* values;
  const int64_t* row_starts;
  const int32_t* indices;
} fw_matrix;

/* Training rows. For classification y holds indices into `classes`. A transformer sees the whole
 * run's class list. An estimator sees the two or more classes that occur in y, and the host widens
 * its predictions to the run's list. */
typedef struct fw_dataset {
  size_t size;
  const fw_matrix* x;
  const double* y;
  const double* weights; /* NULL when all are 1 */
  size_t class_count;    /* 0 for regression */
  const fw_string* classes;
} fw_dataset;

/* What a model was fitted on, without the rows. Its columns have no levels. */
typedef struct fw_shape {
  size_t size;
  size_t cols;
  const fw_column* columns;
  size_t class_count;
} fw_shape;

/* Asks for a split of the training rows of the call in progress. */
typedef struct fw_split_request {
  size_t size;
  uint32_t folds;       /* 1 sets aside test_fraction; more makes that many folds */
  double test_fraction; /* in (0, 1) */
  int32_t stratify;     /* ignored for regression */
  int32_t shuffle;
} fw_split_request;

/* Ascending row numbers. When rows are dated, the earliest are in no test part. Frozen. */
typedef struct fw_split {
  const int32_t* train;
  size_t train_count;
  const int32_t* test;
  size_t test_count;
} fw_split;

/* The host's services for one call. Every function may be used from inside parallel_for. */
typedef struct fw_context {
  size_t size;
  void* host;
  /* The component's random_state if set; else derived from the run's seed, the fold and the step.
   */
  uint64_t seed;
  /* Bytes that this call may hold. It may change a call's speed, never its result. */
  size_t memory_allowance;
  /* Nonzero once the call should return FW_CANCELLED. Ask at least every few milliseconds. */
  int32_t (*should_stop)(const struct fw_context* context);
  /* Runs task(user, 0) to task(user, count - 1) on the host's threads and waits for them. */
  void (*parallel_for)(const struct fw_context* context, size_t count,
                       void (*task)(void* user, size_t index), void* user);
  /* Gives request->folds splits that honour the run's groups and time. The host owns them. */
  fw_status (*split)(const struct fw_context* context, const fw_split_request* request,
                     const fw_split** splits);
  /* Counts work done, in units of about a nanosecond of one core, computed from sizes and
   * iteration counts and never from a clock. Cost-aware strategies read it. */
  void (*add_work)(const struct fw_context* context, double work);
  /* Tells the user of something that did not stop the call. `code` is a snake_case word. */
  void (*warn)(const struct fw_context* context, const char* code, const char* message);
  /* Records why the call is about to fail. */
  void (*fail)(const struct fw_context* context, const char* message);
} fw_context;

/* An estimator, transformer, strategy, scorer or recipe. It must outlive every engine. */
typedef struct fw_component {
  size_t size;
  /* A JSON object, or a list of objects of which later ones extend and override earlier ones. */
  const char* manifest;
  /* The interface with this name and revision (an FW_EXT_* constant), or NULL. */
  const void* (*extension)(const struct fw_component* component, const char* name);
  void* data; /* the plugin's own */
} fw_component;

typedef struct fw_plugin {
  size_t size;
  uint32_t abi_version; /* FW_ABI_VERSION */
  const char* name;
  const char* version;
  size_t component_count;
  const fw_component* const* components;
} fw_plugin;

/* The entry point. It does no work: the host calls it whenever an engine is created. */
FW_EXPORT const fw_plugin* foldwise_plugin(void);

#ifdef __cplusplus
}
#endif
#endif
