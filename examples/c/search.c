/* Runs a search from C: search DATA.csv SPEC.json [MODEL.fw]
 * It prints the result as JSON, and saves the best model if given a third path. */
#include <foldwise/foldwise.h>
#include <stdio.h>
#include <stdlib.h>

/* The file's text, for the caller to free; NULL if it cannot be read. */
static char* read_text(const char* path) {
  FILE* file = fopen(path, "r");
  if (file == NULL) return NULL;
  char* text = NULL;
  size_t capacity = 0;
  if (getdelim(&text, &capacity, '\0', file) < 0) {
    free(text);
    text = NULL;
  }
  fclose(file);
  return text;
}

static void print_warning(void* stream, const char* code, const char* message) {
  fprintf(stream, "warning (%s): %s\n", code, message);
}

int main(int argc, char** argv) {
  if (argc < 3 || argc > 4) {
    fprintf(stderr, "usage: %s DATA.csv SPEC.json [MODEL.fw]\n", argv[0]);
    return 2;
  }
  char* spec = read_text(argv[2]);
  if (spec == NULL) {
    fprintf(stderr, "error: cannot read a spec from %s\n", argv[2]);
    return 2;
  }

  const fw_callbacks callbacks = {.size = sizeof callbacks, .user = stderr, .log = print_warning};
  fw_error* error = NULL;
  fw_engine* engine = NULL;
  fw_table* table = NULL;
  fw_search* search = NULL;
  fw_buffer* result = NULL;
  fw_model* model = NULL;

  /* FW_OK is zero, so the first call that fails ends the chain. */
  const int failed =
      fw_engine_create(NULL, &engine, &error) ||
      fw_table_read_csv(engine, argv[1], NULL, &table, &error) ||
      fw_search_create(engine, table, spec, NULL, &search, &error) ||
      fw_search_run(search, &callbacks, &error) || fw_search_result(search, &result, &error) ||
      (argc == 4 &&
       (fw_search_model(search, &model, &error) || fw_model_save(model, argv[3], &error)));
  if (failed) {
    fprintf(stderr, "error: %s\n", fw_error_message(error));
  } else {
    fputs(fw_buffer_data(result), stdout);
  }

  fw_model_release(model);
  fw_buffer_release(result);
  fw_search_release(search);
  fw_table_release(table);
  fw_engine_release(engine);
  fw_error_release(error);
  free(spec);
  return failed;
}
