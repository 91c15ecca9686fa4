/* An estimator in plain C: it predicts the class whose mean is nearest. */
#include <foldwise/ext/estimator.h>
#include <foldwise/ext/state.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char manifest[] =
    "{\"name\": \"CentroidClassifier\", \"kind\": \"classifier\", \"abilities\": [\"weights\"],"
    " \"doc\": \"Predicts the class whose mean is nearest.\","
    " \"params\": {\"p\": {\"type\": \"float\", \"range\": \"[1, 4]\", \"default\": 2,"
    "   \"search\": [1, 1.5, 2, 3], \"doc\": \"The power of the Minkowski distance.\"}}}";

typedef struct {
  size_t classes;
  size_t cols;
  double stored[]; /* p, then each class's mean */
} model;

static size_t stored_bytes(size_t classes, size_t cols) {
  return (1 + classes * cols) * sizeof(double);
}

static model* new_model(const fw_context* context, size_t classes, size_t cols) {
  model* made = calloc(1, sizeof(model) + stored_bytes(classes, cols));
  if (made == NULL) {
    context->fail(context, "out of memory");
    return NULL;
  }
  made->classes = classes;
  made->cols = cols;
  return made;
}

static fw_status fit(const fw_component* component, const fw_context* context,
                     const fw_value* params, const fw_dataset* train, void** result) {
  (void)component;
  const fw_matrix* x = train->x;
  model* fitted = new_model(context, train->class_count, x->cols);
  if (fitted == NULL) return FW_OUT_OF_MEMORY;
  fitted->stored[0] = params->items[0].number; /* parameters come in the manifest's order */
  for (size_t label = 0; label < fitted->classes; ++label) {
    if (context->should_stop(context)) {
      free(fitted);
      return FW_CANCELLED;
    }
    double* mean = fitted->stored + 1 + label * x->cols;
    double total = 0;
    for (size_t row = 0; row < x->rows; ++row) {
      const double weight = train->weights != NULL ? train->weights[row] : 1;
      if ((size_t)train->y[row] != label || weight == 0) continue;
      total += weight;
      for (size_t col = 0; col < x->cols; ++col) {
        mean[col] += weight / total * (x->values[col * x->rows + row] - mean[col]);
      }
    }
    if (total == 0) mean[0] = INFINITY; /* a class without weight is never the nearest */
  }
  *result = fitted;
  return FW_OK;
}

static fw_status predict(const void* self, const fw_context* context, const fw_matrix* x,
                         const fw_predictions* out) {
  (void)context;
  const model* fitted = self;
  for (size_t row = 0; row < x->rows; ++row) {
    double least = INFINITY;
    out->values[row] = 0;
    for (size_t label = 0; label < fitted->classes; ++label) {
      const double* mean = fitted->stored + 1 + label * x->cols;
      double distance = 0;
      for (size_t col = 0; col < x->cols; ++col) {
        distance += pow(fabs(x->values[col * x->rows + row] - mean[col]), fitted->stored[0]);
      }
      if (distance < least) {
        least = distance;
        out->values[row] = (double)label;
      }
    }
  }
  return FW_OK;
}

/* Every machine that Foldwise runs on stores a double alike. */
static fw_status save(const void* self, const fw_context* context,
                      void (*write)(void*, const void*, size_t), void* sink) {
  (void)context;
  const model* fitted = self;
  write(sink, fitted->stored, stored_bytes(fitted->classes, fitted->cols));
  return FW_OK;
}

static fw_status load(const fw_component* component, const fw_context* context,
                      const fw_shape* shape, uint32_t version, const void* bytes, size_t length,
                      void** result) {
  (void)component, (void)version;
  if (length != stored_bytes(shape->class_count, shape->cols)) {
    context->fail(context, "the stored means do not match the columns and classes");
    return FW_BAD_MODEL;
  }
  model* loaded = new_model(context, shape->class_count, shape->cols);
  if (loaded == NULL) return FW_OUT_OF_MEMORY;
  memcpy(loaded->stored, bytes, length);
  *result = loaded;
  return FW_OK;
}

static const void* extension(const fw_component* component, const char* name) {
  (void)component;
  static const fw_estimator estimator = {sizeof estimator, fit, predict};
  static const fw_state state = {sizeof state, 1, save, load, free};
  if (strcmp(name, FW_EXT_ESTIMATOR) == 0) return &estimator;
  if (strcmp(name, FW_EXT_STATE) == 0) return &state;
  return NULL;
}

const fw_plugin* foldwise_plugin(void) {
  static const fw_component component = {sizeof component, manifest, extension, NULL};
  static const fw_component* const components[] = {&component};
  static const fw_plugin plugin = {sizeof plugin, FW_ABI_VERSION, "centroids", "1.0", 1,
                                   components};
  return &plugin;
}
