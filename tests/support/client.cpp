#include "tests/support/client.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/support/probe.hpp"

namespace foldwise::testing {
namespace {

std::shared_ptr<fw_table> parse_table(const fw_engine* owner, const std::string& csv) {
  return obtain(fw_table_release, fw_table_parse_csv, owner, fw_string{csv.data(), csv.size()},
                R"({"header": true})");
}

template <class Function>
std::string apply_model(const Model& model, Function function, const std::string& csv,
                        const Json& options) {
  const auto without_warnings = [&](fw_buffer** text, fw_error** error) {
    return function(model.handle.get(), parse_table(model.engine.get(), csv).get(),
                    options.dump().c_str(), text, nullptr, error);
  };
  return obtain_text(without_warnings);
}

}  // namespace

Refusal refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal;
  }
  return {FW_OK, "it did not fail"};
}

Json json(std::string_view text) {
  return Json::parse(text);
}

Json with(Json base, std::string_view changes) {
  base.merge_patch(json(changes));
  return base;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string sample_table(const std::string& name) {
  return read_file(FOLDWISE_SOURCE_DIR "/tests/parity/tables/" + name + ".csv");
}

std::string make_csv(const std::string& header, int count,
                     const std::function<std::string(int)>& row) {
  std::string csv = header + "\n";
  for (int i = 0; i < count; ++i) csv += row(i) + "\n";
  return csv;
}

Json timeless(Json result) {
  result.erase("seconds");
  for (Json& trial : result["trials"]) {
    trial.erase("mean_fit_time");
    trial.erase("finished_at");
  }
  return result;
}

std::vector<std::string> warnings_of(const Json& result, std::string_view code) {
  std::vector<std::string> messages;
  for (const Json& warning : result.is_array() ? result : result["warnings"]) {
    if (warning["code"].get<std::string>() == code) messages.push_back(warning["message"]);
  }
  return messages;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "foldwise-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::vector<double> Model::predict(const std::string& csv, fw_response response) const {
  const auto table = parse_table(engine.get(), csv);
  const size_t classes = fw_model_class_count(handle.get());
  const bool single = response == FW_VALUES || (response == FW_DECISION && classes == 2);
  std::vector<double> out(fw_table_rows(table.get()) * (single ? 1 : classes));
  check(fw_model_predict, handle.get(), table.get(), response, out.data(), out.size());
  return out;
}

std::string Model::predict_csv(const std::string& csv, const Json& options) const {
  return apply_model(*this, fw_model_predict_csv, csv, options);
}

Json Model::score(const std::string& csv, const Json& options) const {
  return json(apply_model(*this, fw_model_score, csv, options));
}

Json Model::explain(const std::string& csv, const Json& options) const {
  return json(apply_model(*this, fw_model_explain, csv, options));
}

Json Model::describe() const {
  return json(obtain_text(fw_model_describe, handle.get(), 1));
}

std::string Model::bytes() const {
  return obtain_text(fw_model_to_bytes, handle.get());
}

Engine::Engine(const Json& options)
    : handle_(obtain(fw_engine_release, fw_engine_create, options.dump().c_str())) {
  check(fw_engine_register, get(), probe_plugin());
}

std::shared_ptr<fw_table> Engine::table(const std::string& csv) const {
  return parse_table(get(), csv);
}

std::shared_ptr<fw_search> Engine::create(const std::string& csv, const Json& spec,
                                          const Json& options) const {
  return obtain(fw_search_release, fw_search_create, get(), table(csv).get(), spec.dump().c_str(),
                options.dump().c_str());
}

Searched Engine::finish(fw_search* search) const {
  check(fw_search_run, search, nullptr);
  fw_model* model = nullptr;
  fw_search_model(search, &model, nullptr);
  return {json(obtain_text(fw_search_result, search)), {handle_, {model, fw_model_release}}};
}

Searched Engine::run(const std::string& csv, const Json& spec, const Json& options) const {
  return finish(create(csv, spec, options).get());
}

Json Engine::search(const std::string& csv, const Json& spec) const {
  return run(csv, spec).result;
}

Model Engine::fit(const std::string& csv, const Json& spec) const {
  fw_model* model = nullptr;
  const std::string warnings =
      obtain_text(fw_model_fit, get(), table(csv).get(), spec.dump().c_str(), &model);
  return {handle_, {model, fw_model_release}, json(warnings)};
}

Model Engine::load(const std::string& bytes) const {
  return {handle_, obtain(fw_model_release, fw_model_from_bytes, get(),
                          fw_string{bytes.data(), bytes.size()})};
}

const Engine& engine() {
  static const Engine shared;
  return shared;
}

}  // namespace foldwise::testing
