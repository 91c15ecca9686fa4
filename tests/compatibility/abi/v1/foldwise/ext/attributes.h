/* Optional for an estimator or transformer: what a model learned, for people to read. */
#ifndef FOLDWISE_EXT_ATTRIBUTES_H
#define FOLDWISE_EXT_ATTRIBUTES_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_ATTRIBUTES "foldwise.attributes/1"

typedef struct fw_attributes {
  size_t size;
  /* Calls add for each array, such as "coef", stored row by row. The host copies it. */
  fw_status (*list)(const void* model, const fw_context* context,
                    void (*add)(void* sink, const char* name, const double* values, size_t rows,
                                size_t cols),
                    void* sink);
} fw_attributes;

#ifdef __cplusplus
}
#endif
#endif
