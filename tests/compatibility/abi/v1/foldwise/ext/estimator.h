/* Fitting and predicting. Every classifier and regressor implements this and state.h. */
#ifndef FOLDWISE_EXT_ESTIMATOR_H
#define FOLDWISE_EXT_ESTIMATOR_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_ESTIMATOR "foldwise.estimator/1"

/* The host's buffers, row by row. Fill every one that is not NULL. The host asks for `proba` and
 * `decision` only from components that declare those abilities. */
typedef struct fw_predictions {
  size_t size;
  size_t rows;
  size_t class_count; /* 0 for regression */
  double* values;     /* one per row: a number, or a class index */
  double* proba;      /* class_count per row */
  double* decision;   /* class_count per row; with two classes one, positive for the second */
} fw_predictions;

typedef struct fw_estimator {
  size_t size;
  /* Makes a model that owns all that it needs. */
  fw_status (*fit)(const fw_component* component, const fw_context* context, const fw_value* params,
                   const fw_dataset* train, void** model);
  /* `x` has the training matrix's columns, and may be dense where that was sparse or the reverse.
   * A row's prediction does not depend on the other rows. */
  fw_status (*predict)(const void* model, const fw_context* context, const fw_matrix* x,
                       const fw_predictions* out);
} fw_estimator;

#ifdef __cplusplus
}
#endif
#endif
