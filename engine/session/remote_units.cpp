// Serializes a session's units for other processes. Each is prefixed with a fingerprint, so that
// only a session with the same data, spec and plugins accepts it.
#include "engine/execution/record.hpp"
#include "engine/platform/file/file.hpp"
#include "engine/session/session.hpp"

namespace foldwise {
namespace {

std::string add_digest_prefix(Digest digest, std::string_view bytes) {
  sdk::Writer writer;
  writer(digest);
  return std::move(writer.bytes().append(bytes));
}

std::optional<std::string_view> strip_digest_prefix(Digest digest, std::string_view bytes) {
  if (!bytes.starts_with(add_digest_prefix(digest, ""))) return std::nullopt;
  return bytes.substr(sizeof(Digest));
}

}  // namespace

Digest Session::fingerprint() {
  if (!fingerprint_) {
    Digest digest =
        problem_->data.key().with(problem_->spec_key()).with_bytes(problem_->describe_build());
    for (const PluginInfo& plugin : problem_->plugins()) {
      if (!plugin.file.empty())
        digest = digest.with_bytes(read_file_contents(plugin.file, FW_BAD_PLUGIN));
    }
    fingerprint_ = digest;
  }
  return *fingerprint_;
}

Unit Session::deserialize_unit(std::string_view bytes) {
  const std::optional<std::string_view> unit = strip_digest_prefix(fingerprint(), bytes);
  if (!unit) {
    fail(FW_BAD_PLUGIN,
         "a work unit comes from a search with other data, another spec or other plugin "
         "builds; this process has {}",
         problem_->describe_build());
  }
  return decode_unit(*unit, *problem_);
}

std::vector<SerializedUnit> Session::take_units() {
  std::vector<SerializedUnit> serialized_units;
  resources_.arena->run([&] {
    for (const Unit* unit : get_pending_units()) {
      serialized_units.push_back({add_digest_prefix(fingerprint(), encode_unit(*unit)),
                                  make_fold_key(unit->first().prepare_key, unit->fold_config).low});
    }
  });
  return serialized_units;
}

std::vector<std::string> Session::compute(std::span<const std::string_view> serialized_units) {
  std::vector<Unit> units;
  std::vector<const Unit*> pointers;
  units.reserve(serialized_units.size());
  for (const std::string_view bytes : serialized_units)
    pointers.push_back(&units.emplace_back(deserialize_unit(bytes)));
  std::vector<std::string> results(units.size());
  const CancellationToken never_cancelled;
  executor_->run_monitored([&] {
    executor_->run(
        pointers, never_cancelled, true, [&](const Unit& unit, const UnitResult& result) {
          results[&unit - units.data()] = add_digest_prefix(unit.key(), encode_result(result));
        });
  });
  return results;
}

void Session::submit(std::string_view unit_bytes, std::string_view result_bytes) {
  const Digest key = deserialize_unit(unit_bytes).key();
  const std::optional<std::string_view> result = strip_digest_prefix(key, result_bytes);
  if (!result) fail(FW_BAD_ARGUMENT, "the result is not that of the unit given with it");
  // A late result for an earlier round is dropped.
  if (const Unit* unit = replay_ ? replay_->find(key) : search_->find_unit(key)) {
    const FloatMode mode;
    accept(*unit, decode_result(*result, *unit, *problem_));
  }
}

}  // namespace foldwise
