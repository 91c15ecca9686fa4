// A fitted model in storable form: a tree of typed nodes, each with bytes that only its type reads.
#pragma once

#include <foldwise/sdk/archive.hpp>
#include <string>
#include <vector>

namespace foldwise {

struct Node {
  // One of the engine's own nodes, whose state is these fields.
  template <class... Fields>
  static Node of(std::string type, const Fields&... fields) {
    sdk::Writer writer;
    writer(fields...);
    return {std::move(type), "", 1, std::move(writer.bytes()), {}};
  }

  [[nodiscard]] bool is(std::string_view engine_type) const {
    return plugin.empty() && version == 1 && type == engine_type;
  }

  [[nodiscard]] std::string_view bytes() const {
    return borrowed_state.empty() ? state : borrowed_state;
  }

  // An upper bound on the bytes that it and its children take in a file.
  [[nodiscard]] size_t stored_size() const {
    constexpr size_t kLengthsAndVersion = 36;
    size_t size = kLengthsAndVersion + type.size() + plugin.size() + state.size();
    for (const Node& child : children) size += child.stored_size();
    return size;
  }

  template <class... Fields>
  void read(Fields&... fields) const {
    sdk::Reader reader(bytes());
    reader(fields...);
    reader.finish();
  }

  std::string type;
  std::string plugin;  // empty for the engine's own
  uint32_t version = 1;
  std::string state;
  std::vector<Node> children;
  std::string_view borrowed_state;  // instead of `state`, in a node read from bytes that outlive it
};

}  // namespace foldwise
