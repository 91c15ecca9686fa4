/* Fitting and transforming. Every transformer implements this and state.h. */
#ifndef FOLDWISE_EXT_TRANSFORMER_H
#define FOLDWISE_EXT_TRANSFORMER_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_TRANSFORMER "foldwise.transformer/1"

/* The host's storage for a transformed matrix, which has as many rows as the input. Call dense or
 * sparse once, and fill what it gives in fw_matrix's layout. They fail when the size is refused. */
typedef struct fw_output {
  size_t size;
  void* host;
  fw_status (*dense)(const struct fw_output* output, size_t cols, double** values);
  fw_status (*sparse)(const struct fw_output* output, size_t cols, size_t entries, double** values,
                      int64_t** row_starts, int32_t** indices);
  /* Gives the strings, in byte order, of a dense category or text column. The host copies them. */
  fw_status (*levels)(const struct fw_output* output, size_t column, const fw_string* levels,
                      size_t count);
} fw_output;

typedef struct fw_transformer {
  size_t size;
  /* Makes a model and writes the transformed training rows. If those differ from what transform
   * gives for the same rows, the manifest declares the ability "cross_fitted". */
  fw_status (*fit_transform)(const fw_component* component, const fw_context* context,
                             const fw_value* params, const fw_dataset* train, const fw_output* out,
                             void** model);
  fw_status (*transform)(const void* model, const fw_context* context, const fw_matrix* x,
                         const fw_output* out);
  /* Calls add once for each output column, in order. The host copies the names. */
  fw_status (*columns)(const void* model, const fw_context* context, const fw_shape* input,
                       void (*add)(void* sink, fw_string name, fw_kind kind), void* sink);
} fw_transformer;

#ifdef __cplusplus
}
#endif
#endif
