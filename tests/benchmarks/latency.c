/* Times one row through loaded models with fw_binding_predict. The rows are made up: 20 numbers,
 * and for the mixed pipeline two categories. It prints the median of the rounds' mean times and
 * the 99th percentile of single rows: alone, then while a search has all of the engine's threads.
 */
#include <foldwise/foldwise.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { kRows = 5000, kNumbers = 20, kCols = kNumbers + 2, kRounds = 11 };

static fw_error* error;
static fw_cell cells[kRows][kCols];
static char name_text[kCols][4];
static const char* names[kCols];

static void must(fw_status status) {
  if (status == FW_OK) return;
  fprintf(stderr, "%s\n", fw_error_message(error));
  exit(1);
}

static fw_table* make_table(void) {
  static const char* const words[] = {"north", "south", "east.", "west."};
  static double y[kRows];
  static fw_string strings[kRows];
  for (int row = 0; row < kRows; ++row) {
    fw_cell* x = cells[row];
    for (int col = 0; col < kCols; ++col) x[col] = (fw_cell){drand48(), {words[lrand48() % 4], 5}};
    y[row] = x[0].number + x[1].number * x[2].number + x[3].number + drand48() > 1.75;
  }
  fw_builder* builder = NULL;
  must(fw_builder_create(kRows, &builder, &error));
  must(fw_builder_add_numbers(builder, "y", FW_DOUBLE, y, sizeof *y, &error));
  for (int col = 0; col < kCols; ++col) {
    snprintf(name_text[col], sizeof *name_text, "x%d", col);
    names[col] = name_text[col];
    for (int row = 0; row < kRows; ++row) strings[row] = cells[row][col].text;
    must(col < kNumbers ? fw_builder_add_numbers(builder, names[col], FW_DOUBLE,
                                                 &cells[0][col].number, sizeof *cells, &error)
                        : fw_builder_add_strings(builder, names[col], strings, &error));
  }
  fw_table* table = NULL;
  must(fw_builder_finish(builder, &table, &error));
  fw_builder_release(builder);
  return table;
}

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void time_rows(const fw_binding* binding, const char* when) {
  static double times[kRounds * kRows];
  double rounds[kRounds];
  for (int round = 0; round < kRounds; ++round) {
    const double start = microseconds();
    double last = start;
    for (int row = 0; row < kRows; ++row) {
      double proba[2];
      must(fw_binding_predict(binding, cells[row], FW_PROBA, proba, 2, &error));
      const double now = microseconds();
      times[round * kRows + row] = now - last;
      last = now;
    }
    rounds[round] = (last - start) / kRows;
  }
  qsort(rounds, kRounds, sizeof *rounds, ascending);
  qsort(times, sizeof times / sizeof *times, sizeof *times, ascending);
  printf("%6.2f us, 99%% within %6.2f us  %s\n", rounds[kRounds / 2],
         times[kRounds * kRows * 99 / 100], when);
}

static const char* const kEndless =
    "{\"target\": \"y\", \"pipeline\": [{\"type\": \"HistGradientBoostingClassifier\"}],"
    "\"strategy\": \"random\", \"budget\": {\"seconds\": 600}, \"refit\": false}";

static void* run(void* search) {
  fw_search_run(search, NULL, NULL);
  return NULL;
}

static void measure(const fw_engine* engine, const fw_table* table, const char* title,
                    const char* spec) {
  fw_model* fitted = NULL;
  fw_buffer* bytes = NULL;
  fw_model* loaded = NULL;
  fw_binding* binding = NULL;
  must(fw_model_fit(engine, table, spec, &fitted, NULL, &error));
  must(fw_model_to_bytes(fitted, &bytes, &error));
  const fw_string stored = {fw_buffer_data(bytes), fw_buffer_length(bytes)};
  must(fw_model_from_bytes(engine, stored, &loaded, &error));
  must(fw_binding_create(loaded, names, kCols, &binding, &error));

  puts(title);
  time_rows(binding, "alone");
  fw_search* search = NULL;
  pthread_t runner;
  must(fw_search_create(engine, table, kEndless, NULL, &search, &error));
  pthread_create(&runner, NULL, run, search);
  usleep(200000);
  time_rows(binding, "during a search");
  fw_search_cancel(search);
  pthread_join(runner, NULL);

  fw_search_release(search);
  fw_binding_release(binding);
  fw_model_release(loaded);
  fw_buffer_release(bytes);
  fw_model_release(fitted);
}

int main(void) {
  fw_engine* engine = NULL;
  must(fw_engine_create(NULL, &engine, &error));
  fw_table* table = make_table();
  measure(engine, table, "scaling and logistic regression",
          "{\"target\": \"y\", \"drop\": [\"x20\", \"x21\"], \"pipeline\": ["
          "{\"type\": \"StandardScaler\"}, {\"type\": \"LogisticRegression\"}]}");
  measure(engine, table, "imputing, scaling, one-hot encoding and logistic regression",
          "{\"target\": \"y\", \"pipeline\": [{\"type\": \"ColumnTransformer\", \"transformers\": ["
          "{\"type\": \"OneHotEncoder\", \"columns\": [\"x20\", \"x21\"]}],"
          "\"remainder\": {\"type\": \"Pipeline\", \"steps\": ["
          "{\"type\": \"SimpleImputer\"}, {\"type\": \"StandardScaler\"}]}},"
          "{\"type\": \"LogisticRegression\"}]}");
  measure(engine, table, "300 boosted trees of 31 leaves",
          "{\"target\": \"y\", \"pipeline\": [{\"type\": \"HistGradientBoostingClassifier\","
          "\"max_iter\": 300, \"early_stopping\": false}]}");
  fw_table_release(table);
  fw_engine_release(engine);
  return 0;
}
