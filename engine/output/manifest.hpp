// The record of which files in an output directory a run wrote, and with what content.
#pragma once

#include <filesystem>
#include <map>

#include "engine/output/run_summary.hpp"

namespace foldwise {

struct Manifest {
  // Nothing if the file is absent or malformed.
  static std::optional<Manifest> load(const std::filesystem::path& path);
  [[nodiscard]] std::string serialize() const;

  RunSummary summary;
  std::map<std::string, std::string> digests;  // by file name
};

// The hexadecimal digest of the content, in constant memory; nothing if the file cannot be read.
std::optional<std::string> compute_file_digest(const std::filesystem::path& path);

}  // namespace foldwise
