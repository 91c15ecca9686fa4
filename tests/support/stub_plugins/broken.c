/* A plugin with one fault, which the build chooses. */
#include <foldwise/plugin.h>

#if defined(NO_ENTRY)
FW_EXPORT int some_other_function(void) {
  return 0;
}
#elif defined(UNRESOLVED)
FW_EXPORT const fw_plugin* defined_nowhere(void);

const fw_plugin* foldwise_plugin(void) {
  return defined_nowhere();
}
#elif defined(WRONG_ABI)
const fw_plugin* foldwise_plugin(void) {
  static const fw_plugin plugin = {sizeof(fw_plugin), FW_ABI_VERSION + 1, "later", "1", 0, NULL};
  return &plugin;
}
#endif
