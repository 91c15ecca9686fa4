/* A custom score, named in a spec's "scoring". Higher is better. */
#ifndef FOLDWISE_EXT_SCORER_H
#define FOLDWISE_EXT_SCORER_H

#include <foldwise/ext/estimator.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_SCORER "foldwise.scorer/1"

typedef struct fw_scorer {
  size_t size;
  /* `predictions` holds what the manifest's "reads" names. `weights` is NULL when all are 1; a row
   * of weight 2 counts as that row twice, which is how the host resamples. NaN means no score. */
  fw_status (*score)(const fw_component* component, const fw_context* context, const double* truth,
                     const fw_predictions* predictions, const double* weights,
                     size_t positive_class, double* score);
} fw_scorer;

#ifdef __cplusplus
}
#endif
#endif
