#include "engine/plugin_host/registry/loader.hpp"

#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "engine/platform/message/error.hpp"

namespace foldwise {
namespace {

namespace fs = std::filesystem;

// The dynamic loader maps a truncated library without an error and then crashes with SIGBUS.
void check_library_not_truncated(const fs::path& file) {
  std::error_code error;
  const uintmax_t length = fs::file_size(file, error);
  if (error) fail(FW_BAD_PLUGIN, "{}", error.message());
  std::ifstream in(file, std::ios::binary);
  Elf64_Ehdr header{};
  in.read(reinterpret_cast<char*>(&header), sizeof(header));
  if (!in || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    fail(FW_BAD_PLUGIN, "it is not a shared library");
  }
  in.seekg(static_cast<std::streamoff>(header.e_phoff));
  for (size_t i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment{};
    in.read(reinterpret_cast<char*>(&segment), sizeof(segment));
    if (!in || segment.p_offset > length || segment.p_filesz > length - segment.p_offset) {
      fail(FW_BAD_PLUGIN, "the file is cut short; copy or build it again");
    }
  }
}

}  // namespace

std::string detect_cpu_level() {
  const char* requested_level = std::getenv("FOLDWISE_CPU");
  if (requested_level != nullptr && std::string_view(requested_level) == "baseline")
    return "baseline";
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v3")) return "x86-64-v3";
#endif
  return "baseline";
}

std::vector<fs::path> list_plugin_directories() {
  std::vector<fs::path> directories;
  const char* variable = std::getenv("FOLDWISE_PLUGIN_PATH");
  std::istringstream entries(variable != nullptr ? variable : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (fs::path(entry).is_absolute()) directories.emplace_back(entry);
  }
  if (get_installed_plugin_directory().is_absolute())
    directories.push_back(get_installed_plugin_directory());
  return directories;
}

const fs::path& get_installed_plugin_directory() {
  static const fs::path installed_directory = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void*>(&list_plugin_directories), &library);
    std::error_code ignored_error;
    return fs::canonical(library.dli_fname, ignored_error).parent_path() / "foldwise" / "plugins";
  }();
  return installed_directory;
}

namespace {
// Resolved at load time, since the library's path may be relative to the working directory.
[[maybe_unused]] const bool kLocatedAtLoad = !get_installed_plugin_directory().empty();
}  // namespace

std::vector<fs::path> list_plugin_files(const fs::path& directory, const std::string& cpu_level) {
  std::vector<fs::path> files;
  std::error_code ignored_error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, ignored_error)) {
    if (entry.path().extension() == ".so") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  for (fs::path& file : files) {
    const fs::path optimized_build = directory / cpu_level / file.filename();
    if (fs::exists(optimized_build, ignored_error)) file = optimized_build;
  }
  return files;
}

std::optional<std::string> read_name_index(const fs::path& directory, const fs::path& file) {
  std::ifstream list(directory / file.filename().replace_extension(".names"));
  std::string names;
  return std::getline(list, names, '\0') ? std::optional(names) : std::nullopt;
}

const fw_plugin& open_plugin(const fs::path& file) {
  namespace dll = boost::dll;
  check_library_not_truncated(file);
  dll::shared_library library;
  try {
    // Binding now turns a missing symbol into this error, not into an exit at the first call.
    library.load(fs::absolute(file), dll::load_mode::rtld_now | dll::load_mode::rtld_local |
                                         static_cast<dll::load_mode::type>(RTLD_NODELETE));
  } catch (const std::system_error& error) {
    const std::string_view what = error.what();
    const size_t start = what.find("dlerror: ");
    fail(FW_BAD_PLUGIN, "{}",
         start == std::string_view::npos ? what
                                         : what.substr(start + 9, what.rfind(')') - start - 9));
  }
  if (!library.has("foldwise_plugin")) fail(FW_BAD_PLUGIN, "it does not export foldwise_plugin");
  const fw_plugin* plugin = library.get<const fw_plugin*()>("foldwise_plugin")();
  if (plugin == nullptr) fail(FW_BAD_PLUGIN, "its foldwise_plugin returned NULL");
  return *plugin;
}

}  // namespace foldwise
