#include "engine/plugin_host/registry/registry.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <span>

#include "engine/platform/message/suggest.hpp"
#include "engine/plugin_host/registry/abi_sizes.hpp"
#include "engine/plugin_host/registry/composites.hpp"
#include "engine/plugin_host/registry/loader.hpp"

namespace foldwise {
namespace {

std::string quote_name(std::string_view name) {
  return fmt::format("\"{}\"", name);
}

void call_with_plugin_path(const std::string& file, const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    fail(FW_BAD_PLUGIN, "cannot load the plugin {}: {}", file, failure.what());
  }
}

}  // namespace

Registry::Registry(const std::vector<std::string>& paths, std::string cpu_level)
    : cpu_level_(std::move(cpu_level)) {
  for (Descriptor& composite : make_composite_descriptors())
    entries_.push_back({.descriptor = std::move(composite)});
  std::vector<std::filesystem::path> directories = list_plugin_directories();
  for (const std::string& path : paths) {
    std::error_code ignored_error;
    if (std::filesystem::is_directory(path, ignored_error)) {
      directories.emplace_back(path);
    } else {
      load(path);
    }
  }
  for (const std::filesystem::path& directory : directories) {
    for (const std::filesystem::path& file : list_plugin_files(directory, cpu_level_)) {
      if (directory == get_installed_plugin_directory()) {
        unopened_.push_back({file, read_name_index(directory, file), ++last_load_order_});
      } else {
        load(file);
      }
    }
  }
  // Without the installed plugins, the caller must have given another location for them.
  if (unopened_.empty() && plugins_.empty()) {
    fail(FW_BAD_PLUGIN,
         "the plugin directory {} is missing or has no plugins; install it beside "
         "the library, or name its location in FOLDWISE_PLUGIN_PATH",
         get_installed_plugin_directory().string());
  }
  // A duplicate component name is detected when the second manifest is parsed.
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (entry.component != nullptr && entry.descriptor) names.push_back(entry.descriptor->name);
  }
  for (const std::string& name : names) load_deferred(quote_name(name));
}

void Registry::load(const std::filesystem::path& file) {
  call_with_plugin_path(file.string(), [&] {
    register_plugin(open_plugin(file), file.string(), ++last_load_order_, false);
  });
}

void Registry::add(const fw_plugin& plugin) {
  const std::lock_guard lock(mutex_);
  register_plugin(plugin, "", ++last_load_order_, false);
}

void Registry::register_plugin(const fw_plugin& plugin, const std::string& file, size_t load_order,
                               bool deferred) const {
  if (!has_version_1_members(plugin) || plugin.abi_version != FW_ABI_VERSION) {
    fail(FW_BAD_PLUGIN, "it is built for plugin ABI {}, and this engine has ABI {}",
         plugin.abi_version, FW_ABI_VERSION);
  }
  if (plugin.name == nullptr || plugin.version == nullptr ||
      (plugin.components == nullptr && plugin.component_count > 0)) {
    fail(FW_BAD_PLUGIN, "it lacks a name, a version or its components");
  }
  const auto is_same_plugin = [&](const PluginInfo& known) { return known.table == &plugin; };
  if (std::any_of(plugins_.begin(), plugins_.end(), is_same_plugin)) return;

  const size_t index = plugins_.size();
  plugins_.push_back({plugin.name, plugin.version, file, &plugin, load_order});
  try {
    for (const fw_component* component : std::span(plugin.components, plugin.component_count)) {
      if (component == nullptr) fail(FW_BAD_PLUGIN, "it lists a NULL component");
      Entry& entry = entries_.emplace_back(Entry{component, index});
      if (deferred && has_version_1_members(*component) && component->manifest != nullptr) continue;
      parse_entry(entry);
      if (!deferred) load_deferred(quote_name(entry.descriptor->name));
    }
  } catch (const Failure& failure) {
    entries_.remove_if(
        [&](const Entry& entry) { return entry.component != nullptr && entry.plugin == index; });
    plugins_[index].table = nullptr;
    throw Failure(FW_BAD_PLUGIN, failure.what());
  }
}

void Registry::parse_entry(Entry& entry) const {
  Descriptor descriptor = describe_component(*entry.component);
  descriptor.plugin = plugins_[entry.plugin].name;
  if (const Descriptor* existing = find_parsed(descriptor.name)) {
    fail(FW_BAD_PLUGIN, "the plugins \"{}\" and \"{}\" both provide {}; remove or rename one",
         existing->plugin.empty() ? "(built in)" : existing->plugin, descriptor.plugin,
         descriptor.name);
  }
  entry.descriptor = std::move(descriptor);
}

void Registry::load_deferred(const std::string& text) const {
  for (auto next = unopened_.begin(); next != unopened_.end();) {
    if (next->names && next->names->find(text) == std::string::npos) {
      ++next;
      continue;
    }
    const std::string file = next->file.string();
    call_with_plugin_path(
        file, [&] { register_plugin(open_plugin(file), file, next->load_order, true); });
    next = unopened_.erase(next);
  }
  for (Entry& entry : entries_) {
    if (!entry.descriptor && std::strstr(entry.component->manifest, text.c_str()) != nullptr)
      call_with_plugin_path(plugins_[entry.plugin].file, [&] { parse_entry(entry); });
  }
}

const Descriptor* Registry::find_parsed(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.descriptor && entry.descriptor->name == name) return &*entry.descriptor;
  }
  return nullptr;
}

const Descriptor* Registry::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  if (const Descriptor* known = find_parsed(name)) return known;
  load_deferred(quote_name(name));
  return find_parsed(name);
}

const Descriptor& Registry::require(std::string_view name, std::string_view path,
                                    std::initializer_list<ComponentKind> kinds) const {
  const auto has_requested_kind = [&](const Descriptor* descriptor) {
    return std::find(kinds.begin(), kinds.end(), descriptor->kind) != kinds.end();
  };
  const Descriptor* found = find(name);
  if (found != nullptr && has_requested_kind(found)) return *found;
  std::vector<std::string> names;
  for (const Descriptor* descriptor : components()) {
    if (has_requested_kind(descriptor)) names.push_back(descriptor->name);
  }
  fail(FW_BAD_SPEC, "{}: \"{}\" is {}{}", path, name,
       found != nullptr ? "not the kind of component that goes here" : "not a loaded component",
       suggest_name(name, names));
}

std::vector<const Descriptor*> Registry::components(const char* text) const {
  const std::lock_guard lock(mutex_);
  load_deferred(text);
  const auto load_order = [&](const Entry& entry) {
    return entry.component != nullptr ? plugins_[entry.plugin].load_order : 0;
  };
  entries_.sort([&](const Entry& a, const Entry& b) { return load_order(a) < load_order(b); });
  std::vector<const Descriptor*> all;
  for (const Entry& entry : entries_) {
    if (entry.descriptor) all.push_back(&*entry.descriptor);
  }
  return all;
}

std::vector<PluginInfo> Registry::plugins() const {
  const std::lock_guard lock(mutex_);
  std::vector<PluginInfo> opened = plugins_;
  std::erase_if(opened, [](const PluginInfo& plugin) { return plugin.table == nullptr; });
  std::ranges::sort(opened, {}, &PluginInfo::load_order);
  return opened;
}

}  // namespace foldwise
