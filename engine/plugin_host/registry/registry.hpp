// The components that an engine can use, by name.
#pragma once

#include <filesystem>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "engine/plugin_host/registry/descriptor.hpp"

namespace foldwise {

struct PluginInfo {
  std::string name;
  std::string version;
  std::string file;                  // empty if the host program registered it
  const fw_plugin* table = nullptr;  // null if the plugin was rejected
  size_t load_order = 0;             // position in the load order, even if it is opened lazily
};

// Thread-safe. Descriptor addresses are stable for the registry's lifetime.
//
// Opening every plugin and parsing every manifest would dominate the time of a small search. For
// the plugins installed next to the library, both are deferred until a component is looked up, and
// their errors are thrown then.
class Registry {
 public:
  // Loads `paths` (files or directories) and the plugins in list_plugin_directories().
  Registry(const std::vector<std::string>& paths, std::string cpu_level);

  // Adds all of a plugin's components, or none if one is invalid or has a duplicate name.
  void add(const fw_plugin& plugin);

  [[nodiscard]] const Descriptor* find(std::string_view name) const;
  // Throws FW_BAD_SPEC, with the JSON path `path`, unless `name` is a component of one of `kinds`.
  [[nodiscard]] const Descriptor& require(std::string_view name, std::string_view path,
                                          std::initializer_list<ComponentKind> kinds) const;

  // The components in load order: all of them if `text` is empty, else at least those whose
  // manifests have the key `text`. cmake/ListNames.cmake must list that key.
  [[nodiscard]] std::vector<const Descriptor*> components(const char* text = "") const;
  // Those that have been opened so far.
  [[nodiscard]] std::vector<PluginInfo> plugins() const;
  [[nodiscard]] const std::string& cpu_level() const { return cpu_level_; }

 private:
  struct Entry {
    const fw_component* component = nullptr;
    size_t plugin = 0;
    std::optional<Descriptor> descriptor;
  };

  struct UnopenedPlugin {
    std::filesystem::path file;
    std::optional<std::string> names;  // without them, it is opened at the first lookup
    size_t load_order = 0;
  };

  void load(const std::filesystem::path& file);
  void register_plugin(const fw_plugin& plugin, const std::string& file, size_t load_order,
                       bool deferred) const;
  void parse_entry(Entry& entry) const;
  // Opens the plugins that list `text`, and reads the deferred manifests that contain it.
  void load_deferred(const std::string& text) const;
  [[nodiscard]] const Descriptor* find_parsed(std::string_view name) const;

  std::string cpu_level_;
  mutable std::recursive_mutex mutex_;
  mutable std::list<Entry> entries_;
  mutable std::vector<PluginInfo> plugins_;
  mutable std::vector<UnopenedPlugin> unopened_;
  size_t last_load_order_ = 0;
};

}  // namespace foldwise
