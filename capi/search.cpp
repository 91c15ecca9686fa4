// Searches and their work units.
#include <future>

#include "capi/boundary.hpp"
#include "engine/plugin_host/registry/abi_sizes.hpp"

using namespace foldwise;
using namespace foldwise::capi;

struct fw_search {
  Session session;
  std::shared_ptr<Arena> arena;
};

struct fw_units {
  std::vector<SerializedUnit> serialized_units;
};

namespace {

// The search moves to a thread of its own, so that the caller's is free for the callback.
void run_with_progress(Session& session, const fw_callbacks& callbacks) {
  std::future<void> running = std::async(std::launch::async, [&] { session.run(); });
  while (running.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (callbacks.progress(callbacks.user, to_text(session.get_progress()).c_str()) != 0)
      session.cancel();
  }
  running.get();
}

}  // namespace

fw_status fw_search_create(const fw_engine* engine, const fw_table* table, const char* spec,
                           const char* options, fw_search** search, fw_error** error) {
  return invoke_api(error, [&] {
    fw_search*& out = reset_output(search, "search");
    const Engine& owner = require_non_null(engine, "engine")->engine;
    out = new fw_search{Session(owner, *require_non_null(table, "table")->table, parse_spec(spec),
                                parse_options(options)),
                        owner.resources.arena};
  });
}

fw_status fw_search_run(fw_search* search, const fw_callbacks* callbacks, fw_error** error) {
  return invoke_api(error, [&] {
    Session& session = require_non_null(search, "search")->session;
    if (callbacks != nullptr && !has_version_1_members(*callbacks)) {
      fail(FW_BAD_ARGUMENT, "set fw_callbacks.size to sizeof(fw_callbacks)");
    }
    callbacks != nullptr && callbacks->progress != nullptr ? run_with_progress(session, *callbacks)
                                                           : session.run();
    if (callbacks == nullptr || callbacks->log == nullptr) return;
    for (const Warning& warning : session.search_result().warnings) {
      callbacks->log(callbacks->user, warning.code.c_str(), warning.message.c_str());
    }
  });
}

void fw_search_cancel(fw_search* search) {
  if (search != nullptr) search->session.cancel();
}

fw_status fw_search_progress(const fw_search* search, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    return to_text(require_non_null(search, "search")->session.get_progress());
  });
}

fw_status fw_search_result(const fw_search* search, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error,
                       [&] { return require_non_null(search, "search")->session.result(); });
}

fw_status fw_search_summary(const fw_search* search, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error,
                       [&] { return require_non_null(search, "search")->session.summary(); });
}

fw_status fw_search_model(const fw_search* search, fw_model** model, fw_error** error) {
  return invoke_api(error, [&] {
    fw_model*& out = reset_output(model, "model");
    const std::shared_ptr<const Model>& fitted =
        require_non_null(search, "search")->session.search_result().model;
    if (!fitted) fail(FW_BAD_ARGUMENT, "there is no model, because the winner was not refitted");
    out = new fw_model{fitted, search->arena};
  });
}

void fw_search_release(fw_search* search) {
  delete search;
}

fw_status fw_search_take_units(fw_search* search, fw_units** units, fw_error** error) {
  return invoke_api(error, [&] {
    fw_units*& out = reset_output(units, "units");
    out = new fw_units{require_non_null(search, "search")->session.take_units()};
  });
}

fw_status fw_search_compute_units(fw_search* search, const fw_string* units, size_t count,
                                  fw_units** results, fw_error** error) {
  return invoke_api(error, [&] {
    fw_units*& out = reset_output(results, "results");
    std::vector<std::string_view> serialized_units(count);
    for (size_t i = 0; i < count; ++i)
      serialized_units[i] = to_string_view(require_non_null(units, "units")[i], "units");
    auto list = std::make_unique<fw_units>();
    for (std::string& result :
         require_non_null(search, "search")->session.compute(serialized_units)) {
      list->serialized_units.push_back({std::move(result)});
    }
    out = list.release();
  });
}

fw_status fw_search_submit_unit(fw_search* search, fw_string unit, fw_string result,
                                fw_error** error) {
  return invoke_api(error, [&] {
    require_non_null(search, "search")
        ->session.submit(to_string_view(unit, "unit"), to_string_view(result, "result"));
  });
}

size_t fw_units_count(const fw_units* units) {
  return units != nullptr ? units->serialized_units.size() : 0;
}

fw_string fw_units_bytes(const fw_units* units, size_t index) {
  return index < fw_units_count(units) ? sdk::lend(units->serialized_units[index].bytes)
                                       : fw_string{};
}

uint64_t fw_units_affinity(const fw_units* units, size_t index) {
  return index < fw_units_count(units) ? units->serialized_units[index].affinity : 0;
}

void fw_units_release(fw_units* units) {
  delete units;
}
