#include "engine/output/manifest.hpp"

#include <fstream>

#include "engine/platform/file/file.hpp"
#include "engine/platform/json/digest.hpp"

namespace foldwise {
namespace {

// Part of the stored format: the digest is a chain over blocks of this size.
constexpr size_t kDigestBlockBytes = size_t{1} << 16;

std::string format_digest(Digest digest) {
  return fmt::format("{:016x}{:016x}", digest.high, digest.low);
}

}  // namespace

std::optional<Manifest> Manifest::load(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  const std::string text = read_file_contents(path, FW_IO_ERROR);
  std::optional<Manifest> manifest;
  sdk::guard(
      [&] {
        const Json json = parse_json(text, "the manifest");
        manifest = {RunSummary::from_head(json.at("run"), 0),
                    json.at("files").get<std::map<std::string, std::string>>()};
      },
      [](fw_status, const char*) {});
  return manifest;
}

std::string Manifest::serialize() const {
  return to_text({{"run", summary.to_head()}, {"files", digests}}, 2) + "\n";
}

std::optional<std::string> compute_file_digest(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(kDigestBlockBytes, '\0');
  Digest digest;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    digest = digest.with_bytes({block.data(), static_cast<size_t>(file.gcount())});
  if (!file.eof() || file.bad()) return std::nullopt;
  return format_digest(digest);
}

}  // namespace foldwise
