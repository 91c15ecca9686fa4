#include "engine/session/session.hpp"

#include "engine/finalization/cross_val_predict.hpp"
#include "engine/finalization/importance.hpp"
#include "engine/model/model_file.hpp"
#include "engine/output/report/page.hpp"
#include "engine/output/result_csv.hpp"

namespace foldwise {
namespace {

constexpr size_t kSummaryTrials = 10;
// The number of values (see RetentionLimits::reported_values) that can be written in about 0.15 s.
constexpr size_t kMaxValuesAfterCancel = 600'000;
// The fraction of budget.seconds reserved for permutation importance.
constexpr double kImportanceTimeFraction = 0.1;
// How long fdatasync can take while a large journal is being written back.
constexpr double kMaxSyncSeconds = 1.5;

}  // namespace

Session::Session(const Engine& engine, const Table& table, Json spec, const Json& options) {
  const Fields fields(options, "options",
                      {"folder", "overwrite", "out_of_fold", "importance", "seconds_spent"});
  const double started = now() - fields.number("seconds_spent").value_or(0);
  // Digests the spec as the user wrote it: the resolved spec varies with the budget and the
  // release.
  const Digest spec_digest =
      spec.is_object() ? digest_object_excluding(spec, {"budget"}) : Digest();
  engine.resources.arena->run([&] {
    problem_ = std::make_shared<Problem>(
        table, ResolvedSpec(table, std::move(spec), *engine.registry), engine.registry);
  });
  with_importance_ = fields.flag("importance").value_or(false);
  if (with_importance_ && problem_->spec.refit == Refit::kNo)
    fail(FW_BAD_SPEC, "importance: it needs a final model, so \"refit\" cannot be false");
  with_out_of_fold_ = fields.flag("out_of_fold").value_or(false);
  if (with_out_of_fold_ && !fields.text("folder"))
    fail(FW_BAD_SPEC, "out_of_fold: the predictions go to a file, so give a folder with --out");
  resources_ = engine.resolve_resources(problem_->spec.budget);
  executor_.emplace(*problem_, resources_);
  const Search::Options search_options{started, executor_->available_bytes(),
                                       with_importance_ ? kImportanceTimeFraction : 0};
  resources_.arena->run([&] { search_.emplace(problem_, search_options); });
  if (const auto path = fields.text("folder")) {
    output_directory_.emplace(*path, fields.flag("overwrite").value_or(false),
                              RunIdentity{problem_->data.key(), spec_digest});
    with_out_of_fold_ |= output_directory_->has_out_of_fold();
    replay_.emplace(output_directory_->get_journal(), *search_, resources_.memory->capacity());
  }
}

// Recorded results are replayed, so a resumed search repeats the strategy's calls but no fit.
std::vector<const Unit*> Session::get_pending_units() {
  for (;;) {
    std::vector<const Unit*> units = search_->get_pending_units();
    if (units.empty() || !replay_) return units;
    units = replay_->replay_recorded(units);
    if (!units.empty()) return units;
  }
}

void Session::accept(const Unit& unit, UnitResult result) {
  replay_ ? replay_->accept(unit, std::move(result)) : search_->submit(unit, std::move(result));
}

void Session::run() {
  if (!result_.empty() && !output_directory_) return;
  executor_->run_monitored([&] {
    for (auto units = get_pending_units(); !units.empty(); units = get_pending_units()) {
      executor_->set_reserved_bytes(search_->estimate_held_bytes());
      executor_->run(units, search_->stop(), search_->reuses_folds(),
                     [&](const Unit& unit, UnitResult result) { accept(unit, std::move(result)); });
    }
    finish_replay();
    executor_->clear_cache();
    executor_->set_reserved_bytes(search_->estimate_held_bytes());
    const FinalizationDeadlines deadlines(*search_);
    SearchResult search_result;
    parallel_for(output_directory_ ? 2 : 1, [&](size_t task) {
      if (task == 0) search_result = finalize_search(*search_, deadlines, *executor_);
      if (task == 1) output_directory_->commit_journal();
    });
    if (replay_warning_) search_result.warnings.push_back(*replay_warning_);
    search_result_ = std::move(search_result);
    report_results(deadlines);
  });
  output_directory_.reset();
}

void Session::finish_replay() {
  if (!replay_) return;
  replay_warning_ = replay_->warning();
  replay_.reset();
  if (search_->tuners().front().best_trial_index()) return;
  // The run is about to fail, and the caller may retry before it releases this session.
  if (!search_->stop().cancelled() && !search_->timed_out())
    output_directory_->discard_pending_journal();
  output_directory_.reset();
}

// The time to list every trial is unbounded, so after a cancellation, even during this call, only
// the best trials are listed.
void Session::report_results(const FinalizationDeadlines& deadlines) {
  const Json importance = with_importance_
                              ? compute_importance_json(*search_, deadlines.scoring, search_result_)
                              : Json();
  if (with_out_of_fold_) cross_val_predict(*search_, *executor_, search_result_);
  const Tuner& tuner = search_->tuners().front();
  const size_t max_rows_after_cancel = kMaxValuesAfterCancel / (tuner.limits().reported_values + 4);
  const CancellationToken* stop =
      tuner.trials().size() > max_rows_after_cancel ? &search_->stop() : nullptr;
  if ((stop == nullptr || !stop->cancelled()) && run_unless_cancelled([&] {
        write_results(importance,
                      Leaderboard(*search_, search_result_.model_selection, SIZE_MAX, stop));
      })) {
    return;
  }
  const Leaderboard best(*search_, search_result_.model_selection, max_rows_after_cancel);
  if (best.omitted_count() > 0) {
    search_result_.warnings.push_back(
        {"trials_left_out",
         fmt::format("To end at once, the result lists only the best {} of {} trials.{}",
                     best.rows().size(), best.rows().size() + best.omitted_count(),
                     output_directory_ ? " The journal has them all." : "")});
  }
  write_results(importance, best);
}

void Session::write_results(const Json& importance, const Leaderboard& leaderboard) {
  head_ = make_result_head(*search_, search_result_, leaderboard);
  if (with_importance_) head_["importance"] = importance;
  const std::optional<double> time_limit = problem_->spec.budget.seconds;
  OutputDirectory::Update update;
  std::vector<Warning> warnings = search_result_.warnings;
  if (output_directory_) {
    update = output_directory_->plan_update(list_files(leaderboard),
                                            RunSummary::from_head(head_, leaderboard.rows().size()),
                                            time_limit);
    warnings.append_range(update.warnings);
    head_["warnings"] = serialize_warnings(warnings);
  }
  result_ = format_result(*problem_, head_, leaderboard);
  if (!output_directory_) return;
  output_directory_->publish(update, [&] {
    leaderboard.check_not_cancelled();
    return !search_->stop().cancelled() &&
           search_->elapsed() + kMaxSyncSeconds < 1.05 * time_limit.value_or(HUGE_VAL);
  });
  search_result_.warnings = std::move(warnings);
}

// The slowest to render come first.
std::vector<OutputDirectory::File> Session::list_files(const Leaderboard& leaderboard) const {
  std::vector<OutputDirectory::File> files;
  const auto add_file = [&](const char* name, auto render) {
    files.push_back({name, [render](const ByteSink& write) { write(render()); }});
  };
  add_file(kReportFile,
           [&] { return render_report(*search_, search_result_, head_, leaderboard); });
  add_file(kCvResultsFile, [&] { return format_cv_results_csv(*problem_, leaderboard); });
  add_file(kBestSpecFile,
           [&] { return to_text(make_best_spec(*search_, search_result_), 2) + "\n"; });
  if (search_result_.model)
    add_file(kModelFile, [&] { return encode_model(*search_result_.model); });
  if (with_out_of_fold_) {
    files.push_back({kOutOfFoldFile, [&](const ByteSink& write) {
                       write_out_of_fold_csv(*search_, search_result_, write);
                     }});
  }
  files.push_back({kResultFile, [&](const ByteSink& write) { write(result_); }});
  return files;
}

const SearchResult& Session::search_result() const {
  if (result_.empty()) fail(FW_BAD_ARGUMENT, "the search has not been run to its end");
  return search_result_;
}

const std::string& Session::result() const {
  static_cast<void>(search_result());
  return result_;
}

std::string Session::summary() const {
  const Leaderboard top_trials(*search_, search_result().model_selection, kSummaryTrials);
  Json head = head_;
  const Json top_head = make_result_head(*search_, search_result(), top_trials);
  for (const char* key : {"best_index", "ensemble", "trials_left_out"}) {
    if (top_head.contains(key)) head[key] = top_head[key];
  }
  return format_result(*problem_, head, top_trials);
}

}  // namespace foldwise
