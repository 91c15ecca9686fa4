/* A host may dlopen the library, search on several threads, dlclose it and carry on. */
#include <dlfcn.h>
#include <foldwise/foldwise.h>
#include <stdio.h>
#include <unistd.h>

#define CALL(function) ((__typeof__(&(function)))dlsym(library, #function))

static int search_once(void* library, const char* data) {
  const char* spec =
      "{\"target\": \"target\", \"pipeline\": [{\"type\": \"SVC\"}],"
      " \"space\": {\"gamma\": [0.1, 1]}}";
  fw_error* error = NULL;
  fw_engine* engine = NULL;
  fw_table* table = NULL;
  fw_search* search = NULL;
  const int failed =
      CALL(fw_engine_create)("{\"threads\": 4, \"oversubscribe\": true}", &engine, &error) ||
      CALL(fw_table_read_csv)(engine, data, NULL, &table, &error) ||
      CALL(fw_search_create)(engine, table, spec, NULL, &search, &error) ||
      CALL(fw_search_run)(search, NULL, &error);
  if (failed) fprintf(stderr, "%s\n", CALL(fw_error_message)(error));
  CALL(fw_error_release)(error);
  CALL(fw_search_release)(search);
  CALL(fw_table_release)(table);
  CALL(fw_engine_release)(engine);
  return failed;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  for (int round = 0; round < 3; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) fprintf(stderr, "%s\n", dlerror());
    if (library == NULL || search_once(library, argv[2]) || dlclose(library) != 0) return 1;
    usleep(50000); /* idle workers are still in the library's code */
  }
  return 0;
}
