// Prediction for one row whose columns were matched in advance.
#include <unordered_map>

#include "capi/boundary.hpp"
#include "engine/model/row_converter.hpp"
#include "engine/platform/message/suggest.hpp"

using namespace foldwise;
using namespace foldwise::capi;

struct fw_binding {
  std::shared_ptr<const Model> model;
  RowConverter converter;
};

fw_status fw_binding_create(const fw_model* model, const char* const* names, size_t count,
                            fw_binding** binding, fw_error** error) {
  return invoke_api(error, [&] {
    fw_binding*& out = reset_output(binding, "binding");
    std::vector<std::string> row_names(count);
    for (size_t i = 0; i < count; ++i)
      row_names[i] = require_non_null(require_non_null(names, "names")[i], "names");
    const std::shared_ptr<const Model>& fitted = require_non_null(model, "model")->model;
    std::vector<size_t> cell_indices;
    std::unordered_map<std::string_view, size_t> index_by_name;
    for (size_t i = 0; i < count; ++i) index_by_name.emplace(row_names[i], i);
    for (const std::string& name : fitted->schema()->names()) {
      const auto match = index_by_name.find(name);
      const std::optional<size_t> cell_index =
          match != index_by_name.end() ? match->second : find_name(row_names, name);
      if (!cell_index)
        fail(FW_BAD_DATA, "the model needs the column \"{}\"{}", name,
             suggest_name(name, row_names));
      cell_indices.push_back(*cell_index);
    }
    out = new fw_binding{fitted, RowConverter(*fitted, std::move(cell_indices))};
  });
}

fw_status fw_binding_predict(const fw_binding* binding, const fw_cell* row, fw_response response,
                             double* out, size_t capacity, fw_error** error) {
  return invoke_api(error, [&] {
    const FloatMode mode;
    const Model& model = *require_non_null(binding, "binding")->model;
    model.predict(binding->converter.convert(require_non_null(row, "row")),
                  make_prediction_buffers(model, 1, response, out, capacity));
  });
}

void fw_binding_release(fw_binding* binding) {
  delete binding;
}
