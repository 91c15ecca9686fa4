/* Saving, loading and releasing the models of an estimator or transformer. */
#ifndef FOLDWISE_EXT_STATE_H
#define FOLDWISE_EXT_STATE_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_STATE "foldwise.state/1"

typedef struct fw_state {
  size_t size;
  /* Of the bytes that save writes. The host refuses newer states; load must read older ones. */
  uint32_t version;
  /* Writes bytes that mean the same on every CPU, in as many pieces as it likes. */
  fw_status (*save)(const void* model, const fw_context* context,
                    void (*write)(void* sink, const void* bytes, size_t length), void* sink);
  /* The bytes come from a file, so may be anything: return FW_BAD_MODEL unless they give a model
   * that is safe to use on input of this shape. */
  fw_status (*load)(const fw_component* component, const fw_context* context, const fw_shape* shape,
                    uint32_t version, const void* bytes, size_t length, void** model);
  void (*release)(void* model);
} fw_state;

#ifdef __cplusplus
}
#endif
#endif
