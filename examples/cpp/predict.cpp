// Serves single rows from C++: predict MODEL.fw, where the model is that of penguins-svc.json.
#include <foldwise/foldwise.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string_view>

namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Calls function(arguments..., &error), and throws if it fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  fw_error* error = nullptr;
  if (function(arguments..., &error) == FW_OK) return;
  throw std::runtime_error(fw_error_message(Owned<fw_error>(error, fw_error_release).get()));
}

template <class T, class Function, class... Arguments>
Owned<T> make(void (*release)(T*), Function function, Arguments... arguments) {
  T* handle = nullptr;
  call(function, arguments..., &handle);
  return {handle, release};
}

fw_cell number(double value) {
  return {value, {}};
}

fw_cell word(std::string_view text) {
  return {0, {text.data(), text.size()}};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: predict MODEL.fw");
  const auto engine = make(fw_engine_release, fw_engine_create, nullptr);
  const auto model = make(fw_model_release, fw_model_load, engine.get(), argv[1]);

  // Names are matched once. Any number of threads may then share the binding.
  const char* const names[] = {
      "species",     "island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm",
      "body_mass_g", "year"};
  const auto binding =
      make(fw_binding_release, fw_binding_create, model.get(), names, std::size(names));

  for (const double grams : {3100, 4700}) {
    const fw_cell row[] = {word("Adelie"), word("Dream"), number(39),  number(18.3),
                           number(190),    number(grams), number(2009)};
    double predicted = 0;
    call(fw_binding_predict, binding.get(), row, FW_VALUES, &predicted, size_t{1});
    std::printf("%g g: %s\n", grams,
                fw_model_class_label(model.get(), static_cast<size_t>(predicted)));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
