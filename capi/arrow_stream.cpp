// Prediction for an Arrow stream, one record batch at a time.
#include "engine/data/table/arrow_stream.hpp"

#include "capi/boundary.hpp"

using namespace foldwise;
using namespace foldwise::capi;

struct fw_arrow_predictor {
  fw_model model;
  ArrowStreamReader reader;
  fw_response response;
  FormatHistory history;
  size_t rows_read = 0;
  std::vector<double> values;
  bool failed = false;
};

namespace {

// Stores the predictions for `batch` in predictor.values.
void predict_arrow_batch(fw_arrow_predictor& predictor, const ArrowArray& batch) {
  const auto row_count = static_cast<size_t>(batch.length);
  const FloatMode mode;
  TableBuilder builder(row_count);
  builder.set_first_row_index(predictor.rows_read);
  add_arrow_columns(builder, predictor.reader.get_schema(), std::array{&batch}, /*borrow=*/true);
  const fw_table table{std::move(builder).finish()};
  std::vector<double>& values = predictor.values;
  values.resize(row_count * get_response_width(*predictor.model.model, predictor.response));
  predict_table(&predictor.model, &table, predictor.response, values, &predictor.history);
  predictor.rows_read += row_count;
}

}  // namespace

fw_status fw_arrow_predictor_create(const fw_model* model, ArrowArrayStream* stream,
                                    fw_response response, fw_arrow_predictor** predictor,
                                    fw_error** error) {
  return invoke_api(error, [&] {
    fw_arrow_predictor*& out = reset_output(predictor, "predictor");
    const Model& fitted = *require_non_null(model, "model")->model;
    ArrowStreamReader reader(*require_non_null(stream, "stream"));
    // A table without rows checks the columns and `response`, even if the stream has no batch.
    TableBuilder builder(0);
    add_arrow_columns(builder, reader.get_schema(), {});
    const std::unique_ptr<Table> empty = std::move(builder).finish();
    double unused = 0;
    fitted.predict(fitted.features(*empty),
                   make_prediction_buffers(fitted, 0, response, &unused, 0));
    out = new fw_arrow_predictor{*model, std::move(reader), response};
  });
}

fw_status fw_arrow_predictor_next(fw_arrow_predictor* predictor, const double** values,
                                  size_t* row_count, fw_error** error) {
  return invoke_api(error, [&] {
    reset_output(values, "values");
    *require_non_null(row_count, "row_count") = 0;
    // Continuing after a failed batch would misalign the later predictions with their rows.
    if (std::exchange(require_non_null(predictor, "predictor")->failed, true)) {
      fail(FW_BAD_ARGUMENT, "an earlier call on the predictor failed, so it can only be released");
    }
    if (const ArrowBatchPtr batch = predictor->reader.read_batch()) {
      predict_arrow_batch(*predictor, *batch);
      *values = predictor->values.data();
      *row_count = batch->length;
    }
    predictor->failed = false;
  });
}

void fw_arrow_predictor_release(fw_arrow_predictor* predictor) {
  delete predictor;
}
