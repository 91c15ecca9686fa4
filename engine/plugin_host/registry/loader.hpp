// Finds plugin files and opens them.
#pragma once

#include <foldwise/plugin.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace foldwise {

// "x86-64-v3" if this CPU has it and FOLDWISE_CPU does not say "baseline"; else "baseline".
std::string detect_cpu_level();

// The plugin directory next to this shared library.
const std::filesystem::path& get_installed_plugin_directory();

// The directories in FOLDWISE_PLUGIN_PATH, then the installed one.
std::vector<std::filesystem::path> list_plugin_directories();

// The plugin files in `directory`, sorted by name. A build for `cpu_level` takes precedence.
std::vector<std::filesystem::path> list_plugin_files(const std::filesystem::path& directory,
                                                     const std::string& cpu_level);

// The contents of the .names index that cmake/ListNames.cmake wrote for `file`, if it exists.
std::optional<std::string> read_name_index(const std::filesystem::path& directory,
                                           const std::filesystem::path& file);

// The library is never unloaded: unloading code that ran on worker threads can crash them.
const fw_plugin& open_plugin(const std::filesystem::path& file);

}  // namespace foldwise
