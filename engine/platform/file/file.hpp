// Reads and writes entire files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "engine/platform/message/error.hpp"

namespace foldwise {

// Fails with `status` if the file cannot be read.
std::string read_file_contents(const std::filesystem::path& path, fw_status status);

// Whether anything has this name, a dangling symbolic link included.
bool has_entry(const std::filesystem::path& path);

// Runs `operation`, and rethrows a std::system_error as FW_IO_ERROR with a message that names
// `path`.
void translate_file_errors(const std::filesystem::path& path,
                           const std::function<void()>& operation);

using ByteSink = std::function<void(std::string_view bytes)>;
// Passes a file's content to `write`, in any number of pieces.
using ContentWriter = std::function<void(const ByteSink& write)>;

// Creates a file that must not exist. Every 16 MB, and at the end, it calls fdatasync if
// `should_sync` returns true; that callback may throw. On failure it removes the file, and throws
// std::system_error.
void write_new_file(const std::filesystem::path& path, const ContentWriter& write_content,
                    const std::function<bool()>& should_sync);

// Replaces the file atomically: it is unchanged if the disk fills or the process is killed. Follows
// a symbolic link, preserves the permissions, and rejects a device or a pipe.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace foldwise
