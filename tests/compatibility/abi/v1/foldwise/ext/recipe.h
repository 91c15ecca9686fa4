/* A recipe writes the search for a spec that has no pipeline. docs/automatic.md defines the two
 * JSON documents. It sees a profile of each column, never the rows. */
#ifndef FOLDWISE_EXT_RECIPE_H
#define FOLDWISE_EXT_RECIPE_H

#include <foldwise/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FW_EXT_RECIPE "foldwise.recipe/1"

typedef struct fw_recipe {
  size_t size;
  /* Reads the request, and calls write once with the reply, which the host copies. */
  fw_status (*plan)(const fw_component* component, const fw_context* context, fw_string request,
                    void (*write)(void* sink, fw_string reply), void* sink);
} fw_recipe;

#ifdef __cplusplus
}
#endif
#endif
