/* Optional for a transformer: work that candidates share, such as a covariance matrix.
 *
 * Candidates that have the same training rows and agree in every "prepare" parameter share one
 * prepared input. Fitting from it gives the same bits as fw_transformer.fit_transform does.
 */
#ifndef FOLDWISE_EXT_PREPARE_H
#define FOLDWISE_EXT_PREPARE_H

#include <foldwise/ext/transformer.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_PREPARE "foldwise.prepare/1"

typedef struct fw_preparer {
  size_t size;
  /* Reads only the "prepare" parameters, and not the seed, and keeps no pointer into `train`.
   * `bytes` receives the memory that the prepared input holds. */
  fw_status (*prepare)(const fw_component* component, const fw_context* context,
                       const fw_value* params, const fw_dataset* train, void** prepared,
                       size_t* bytes);
  void (*release)(void* prepared);
  /* As fw_transformer's. Calls on many threads may read one prepared input at once. */
  fw_status (*fit_transform)(const fw_component* component, const fw_context* context,
                             const fw_value* params, const fw_dataset* train, const void* prepared,
                             const fw_output* out, void** model);
} fw_preparer;

#ifdef __cplusplus
}
#endif
#endif
