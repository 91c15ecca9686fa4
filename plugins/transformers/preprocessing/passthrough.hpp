// The step that changes nothing.
#pragma once

#include <foldwise/sdk/plugin.hpp>

namespace foldwise::preprocessing {

using namespace sdk;

struct Passthrough {
  static constexpr const char* manifest = R"json({
    "name": "passthrough", "kind": "transformer", "agreement": "exactly",
    "doc": "Passes its columns on as they are, with their names and types.",
    "abilities": ["sparse", "missing", "strings", "stores_levels"], "params": {}})json";

  static Passthrough fit(Params /*params*/, const Dataset& /*train*/, const Context& /*context*/) {
    return {};
  }

  void transform(const Matrix& x, const Output& out, const Context& context) const {
    context.add_work(static_cast<double>(out.copy(x).size()));
  }

  static void columns(const Shape& input, const Columns& out) {
    for (size_t j = 0; j < input.cols(); ++j) out.add(input.name(j), input.kind(j));
  }

  template <class Archive>
  void state(Archive& /*archive*/) {}
};

}  // namespace foldwise::preprocessing
