// The C API as tests use it: tables as CSV text, JSON in and out, failures as exceptions.
#pragma once

#include <foldwise/foldwise.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace foldwise::testing {

using Json = nlohmann::ordered_json;
using ::testing::HasSubstr;

struct Refusal : std::runtime_error {
  Refusal(fw_status code, const std::string& text)
      : std::runtime_error(text), status(code), message(text) {}

  fw_status status;
  std::string message;
};

// The failure of `action`; its status is FW_OK if there was none.
Refusal refusal_of(const std::function<void()>& action);

// Calls function(arguments..., &error), and throws a Refusal if it fails.
template <class Function, class... Args>
void check(Function function, Args... arguments) {
  fw_error* error = nullptr;
  const fw_status status = function(arguments..., &error);
  const std::shared_ptr<fw_error> owned(error, fw_error_release);
  if (status != FW_OK) throw Refusal(status, fw_error_message(error));
}

// For a function whose next argument receives a handle.
template <class T, class Function, class... Args>
std::shared_ptr<T> obtain(void (*release)(T*), Function function, Args... arguments) {
  T* raw = nullptr;
  check(function, arguments..., &raw);
  return {raw, release};
}

template <class Function, class... Args>
std::string obtain_text(Function function, Args... arguments) {
  const auto buffer = obtain(fw_buffer_release, function, arguments...);
  return {fw_buffer_data(buffer.get()), fw_buffer_length(buffer.get())};
}

Json json(std::string_view text);
// `base` with the members of `changes` merged in; a null member removes one.
Json with(Json base, std::string_view changes);

std::string read_file(const std::filesystem::path& path);
// The text of tests/parity/tables/NAME.csv. Each has the columns "target" and "weight".
std::string sample_table(const std::string& name);
// A header, then row(0) to row(count - 1).
std::string make_csv(const std::string& header, int count,
                     const std::function<std::string(int)>& row);

// A result without its times, which alone may differ between runs.
Json timeless(Json result);
// The messages of a result's warnings that have this code.
std::vector<std::string> warnings_of(const Json& result, std::string_view code);

// Removed, with all in it, when it goes out of scope.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(const std::string& name = "") const {
    return (folder_ / name).string();
  }
  // Gives the file's path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path folder_;
};

struct Model {
  // Row after row.
  [[nodiscard]] std::vector<double> predict(const std::string& csv,
                                            fw_response response = FW_VALUES) const;
  [[nodiscard]] std::string predict_csv(const std::string& csv,
                                        const Json& options = Json::object()) const;
  [[nodiscard]] Json score(const std::string& csv, const Json& options = Json::object()) const;
  [[nodiscard]] Json explain(const std::string& csv, const Json& options = Json::object()) const;
  [[nodiscard]] Json describe() const;
  [[nodiscard]] std::string bytes() const;

  std::shared_ptr<fw_engine> engine;
  std::shared_ptr<fw_model> handle;
  Json warnings;  // of Engine::fit
};

struct Searched {
  Json result;
  Model model;  // without a handle if there was no refit
};

// It also has the estimators of probe.hpp.
class Engine {
 public:
  explicit Engine(const Json& options = Json::object());

  [[nodiscard]] fw_engine* get() const { return handle_.get(); }
  [[nodiscard]] std::shared_ptr<fw_table> table(const std::string& csv) const;
  [[nodiscard]] std::shared_ptr<fw_search> create(const std::string& csv, const Json& spec,
                                                  const Json& options = Json::object()) const;
  Searched finish(fw_search* search) const;
  Searched run(const std::string& csv, const Json& spec,
               const Json& options = Json::object()) const;
  // The result of run.
  Json search(const std::string& csv, const Json& spec) const;
  Model fit(const std::string& csv, const Json& spec) const;
  Model load(const std::string& bytes) const;

 private:
  std::shared_ptr<fw_engine> handle_;
};

// One with default options, for tests that need no other.
const Engine& engine();

}  // namespace foldwise::testing
