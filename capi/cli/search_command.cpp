// `foldwise search`: progress while it runs, and a summary when it ends.
#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>

#include "commands.hpp"
#include "terminal.hpp"

namespace foldwise::cli {
namespace {

constexpr size_t kRankedRows = 5;

std::atomic<fw_search*> active_search{nullptr};

// The first Ctrl-C cancels the search, which keeps its best so far. The second ends the process.
class InterruptHandler {
 public:
  explicit InterruptHandler(fw_search* search) {
    active_search = search;
    struct sigaction action{};
    action.sa_handler = [](int) { fw_search_cancel(active_search); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  }
  ~InterruptHandler() { active_search = nullptr; }
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
};

std::string format_duration(double seconds) {
  return seconds < 100    ? fmt::format("{:.0f} s", seconds)
         : seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                          : fmt::format("{:.1f} h", seconds / 3600);
}

// Rewrites one line on a terminal; in a log, adds a line every ten seconds.
class ProgressLine {
 public:
  ~ProgressLine() {
    if (drawn_) std::fputs("\r\033[K", stderr);
  }

  static int32_t update(void* line, const char* json) {
    static_cast<ProgressLine*>(line)->draw(Json::parse(json));
    return 0;
  }

 private:
  void draw(const Json& progress) {
    const auto seconds = progress["seconds"].get<double>();
    if (!terminal_ && seconds < next_line_) return;
    next_line_ = seconds + 10;
    std::string text = format_value(progress["trials_done"]);
    if (!progress["trials_planned"].is_null())
      text += " of " + format_value(progress["trials_planned"]);
    text += " trials";
    if (progress["phase"] != "search") {
      text += ", now " + format_value(progress["phase"]);
    } else if (!progress["seconds_left"].is_null()) {
      text += ", about " + format_duration(progress["seconds_left"]) + " left";
    }
    if (!progress["best_score"].is_null()) {
      text += fmt::format("; best {}  {:.120}", format_score(progress["best_score"]),
                          format_params(progress["best_params"]));
    }
    winsize size{};
    if (terminal_ && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
      text = fmt::format("{:.{}}", text, size.ws_col - 1);
    }
    std::fputs((terminal_ ? "\r" + text + "\033[K" : text + "\n").c_str(), stderr);
    drawn_ = terminal_;
  }

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  bool drawn_ = false;
  double next_line_ = 1;
};

void print_model_selection(const Json& result) {
  std::vector<std::vector<std::string>> rows;
  const Json& estimate = result["estimate"];
  if (!estimate.is_null()) {
    rows.push_back({"Expected " + format_value(result["scoring"][0]),
                    format_score(estimate["score"]),
                    fmt::format("on new rows (95% interval {} to {})",
                                format_score(estimate["low"]), format_score(estimate["high"]))});
  }
  const size_t count = result["trials"].size() + result.value("trials_left_out", size_t{0});
  if (result.contains("ensemble")) {
    rows.push_back({"Ensemble", format_score(result["ensemble"]["score"]),
                    "on the rows that chose its weights"});
  }
  const bool is_optimistic = estimate.is_null() || estimate["low"] < result["best_score"];
  rows.push_back({result.contains("ensemble") ? "Best alone" : "Cross-validated",
                  format_score(result["best_score"]),
                  count > 1 ? fmt::format("the best of {} candidates{}", count,
                                          is_optimistic ? ", so likely too high" : "")
                            : ""});
  if (result.contains("outer_scores")) {
    double sum = 0;
    double scored = 0;
    std::string score_list;
    for (const Json& score : result["outer_scores"]) {
      sum += score.is_number() ? score.get<double>() : 0;
      scored += score.is_number() ? 1 : 0;
      score_list += (score_list.empty() ? "" : ", ") + format_score(score);
    }
    rows.push_back({"Nested", format_score(scored > 0 ? Json(sum / scored) : Json()),
                    scored > 10 ? fmt::format("the mean of {} outer folds", scored)
                                : "the mean of " + score_list});
  }
  if (result.contains("holdout_score")) {
    rows.push_back({"Held out", format_score(result["holdout_score"]),
                    "on " + format_value(result["holdout_rows"]) + " rows"});
  }
  print_table(rows);
}

void print_decisions(const Json& result) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& decision : result.value("decisions", Json::array())) {
    rows.push_back({format_value(decision.value("about", Json())),
                    fmt::format("{:.200}", format_value(decision.value("decision", Json())))});
  }
  if (!rows.empty()) print_line("");
  print_table(rows);
}

void print_ensemble(const Json& result) {
  std::vector<std::vector<std::string>> rows{
      {"weight", format_value(result["scoring"][0]), "member"}};
  for (const Json& member : result["ensemble"]["members"]) {
    const Json& trial = result["trials"][member["trial"].get<size_t>()];
    rows.push_back({fmt::format("{:.2f}", member["weight"].get<double>()),
                    format_score(trial["mean_test_score"]),
                    fmt::format("{} (trial {})", format_value(trial["estimator"]),
                                format_value(trial.value("index", member["trial"])))});
  }
  print_line("");
  print_table(rows);
}

void print_ranking(const Json& result) {
  std::vector<const Json*> trials;
  for (const Json& trial : result["trials"]) {
    if (trial["state"] == "complete") trials.push_back(&trial);
  }
  std::stable_sort(trials.begin(), trials.end(),
                   [](const Json* a, const Json* b) { return (*a)["rank"] < (*b)["rank"]; });
  trials.resize(std::min(trials.size(), kRankedRows));
  std::vector<std::string> names;
  for (const Json* trial : trials) {
    for (const auto& [name, value] : (*trial)["params"].items()) {
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }
  }
  if (names.empty()) return;
  // A parameter is labelled with the last part of its name, unless another has the same last part.
  const auto get_suffix = [](const std::string& name) {
    const size_t separator = name.rfind("__");
    return separator == std::string::npos ? name : name.substr(separator + 2);
  };
  std::vector<std::vector<std::string>> rows{{"rank", format_value(result["scoring"][0]), "std"}};
  for (const std::string& name : names) {
    const auto has_same_suffix = [&](const std::string& other) {
      return get_suffix(other) == get_suffix(name);
    };
    rows[0].push_back(format_value(
        std::count_if(names.begin(), names.end(), has_same_suffix) > 1 ? name : get_suffix(name)));
  }
  for (const Json* trial : trials) {
    rows.push_back({format_value((*trial)["rank"]), format_score((*trial)["mean_test_score"]),
                    format_score((*trial)["std_test_score"])});
    const Json& params = (*trial)["params"];
    for (const std::string& name : names)
      rows.back().push_back(params.contains(name) ? format_value(params[name]) : "");
  }
  print_line("");
  print_table(rows);
}

bool has_warning(const Json& warnings, std::string_view code) {
  return std::ranges::any_of(warnings,
                             [&](const Json& warning) { return warning["code"] == code; });
}

void print_summary(const Json& result, const std::string& output_directory) {
  print_model_selection(result);
  result.contains("ensemble") ? print_ensemble(result) : print_ranking(result);
  print_decisions(result);
  if (result.value("importance", Json()).is_object()) {
    print_line("");
    print_importances(result["importance"]);
  }
  print_line("\n{} of {}{}: {} rows, {} folds by {}, {} strategy, {:.2f} s",
             format_value(result["task"]), format_value(result["target"]),
             result.contains("positive_class")
                 ? " (positive class " + format_value(result["positive_class"]) + ")"
                 : "",
             format_value(result["rows"]), format_value(result["folds"]),
             format_value(result["split_by"]), format_value(result["strategy"]),
             result["seconds"].get<double>());
  if (result.contains("threshold")) print_line("Threshold: {}", format_value(result["threshold"]));
  if (has_warning(result["warnings"], "previous_run_kept")) {
    print_line("Kept the previous run in {}", output_directory);
  } else if (!has_warning(result["warnings"], "no_model")) {
    output_directory.empty() ? print_line("Nothing was saved; add --out FOLDER to keep the model.")
                             : print_line("Saved in {}", output_directory);
  }
}

}  // namespace

void run_search(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const Json spec = load_spec(arguments);
  const auto engine = open_engine(arguments);
  auto table = load_table(engine.get(), arguments, get_csv_options(spec));
  Json options = arguments.options;
  if (!arguments.out.empty()) options["folder"] = arguments.out;
  options["seconds_spent"] =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  auto search = create_handle(fw_search_release, fw_search_create, engine.get(), table.get(),
                              serialize_for_api(spec).c_str(), serialize_for_api(options).c_str());
  table.reset();
  // Free heap memory left from reading the table would count against `memory_mb`.
  malloc_trim(0);

  Json warnings = Json::array();
  {
    struct Listener {
      ProgressLine line;
      Json& warnings;
    } listener{{}, warnings};
    fw_callbacks callbacks{sizeof(fw_callbacks), &listener};
    if (!arguments.quiet) {
      callbacks.progress = [](void* user, const char* json) {
        return ProgressLine::update(&static_cast<Listener*>(user)->line, json);
      };
    }
    callbacks.log = [](void* user, const char* code, const char* message) {
      static_cast<Listener*>(user)->warnings.push_back({{"code", code}, {"message", message}});
    };
    const InterruptHandler interrupt_handler(search.get());
    call_checked(fw_search_run, search.get(), &callbacks);
  }
  if (arguments.json) {
    const auto result = create_handle(fw_buffer_release, fw_search_result, search.get());
    write_stdout({fw_buffer_data(result.get()), fw_buffer_length(result.get())});
  } else {
    print_summary(Json::parse(call_for_text(fw_search_summary, search.get())), arguments.out);
  }
  // Leaked on purpose: freeing a million trials would delay a cancellation, and the process is
  // ending.
  [[gnu::used]] static const fw_search* const unreleased = search.release();
  print_warnings(warnings);
  if (has_warning(warnings, "no_model")) {
    throw CommandError(FW_FIT_FAILED,
                       "the search produced no model, because its refit was cancelled or exceeded "
                       "\"seconds\" or \"memory_mb\"");
  }
}

}  // namespace foldwise::cli
