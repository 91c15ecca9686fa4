// The commands. Each throws a CommandError if it fails.
#pragma once

#include "client.hpp"

namespace foldwise::cli {

void run_search(const Arguments& arguments);

void run_fit(const Arguments& arguments);
void run_predict(const Arguments& arguments);
void run_score(const Arguments& arguments);
void run_explain(const Arguments& arguments);

void run_show(const Arguments& arguments);
void run_inspect(const Arguments& arguments);
void run_plugins(const Arguments& arguments);
void run_check_plugin(const Arguments& arguments);

Handle<fw_model> load_model(const fw_engine* engine, const Arguments& arguments);

// Prints the result of fw_model_explain as a table.
void print_importances(const Json& importances);

}  // namespace foldwise::cli
