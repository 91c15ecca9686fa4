// Ask and tell.
#include "engine/tuning/study.hpp"

#include "capi/boundary.hpp"

using namespace foldwise;
using namespace foldwise::capi;

struct fw_study {
  Engine engine;
  Study study;
};

fw_status fw_study_create(const fw_engine* engine, const char* spec, fw_study** study,
                          fw_error** error) {
  return invoke_api(error, [&] {
    fw_study*& out = reset_output(study, "study");
    const Engine& owner = require_non_null(engine, "engine")->engine;
    const FloatMode mode;
    out = new fw_study{owner, Study(parse_spec(spec), *owner.registry)};
  });
}

fw_status fw_study_ask(fw_study* study, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error, [&] {
    return run_in_arena(*require_non_null(study, "study")->engine.resources.arena,
                        [&] { return to_text(study->study.ask()); });
  });
}

fw_status fw_study_tell(fw_study* study, size_t number, double value, fw_error** error) {
  return invoke_api(error, [&] {
    require_non_null(study, "study")->engine.resources.arena->run([&] {
      study->study.tell(number, value);
    });
  });
}

fw_status fw_study_result(const fw_study* study, fw_buffer** json, fw_error** error) {
  return return_buffer(json, error,
                       [&] { return to_text(require_non_null(study, "study")->study.result()); });
}

void fw_study_release(fw_study* study) {
  delete study;
}
