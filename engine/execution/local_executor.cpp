#include "engine/execution/local_executor.hpp"

#include <bit>
#include <experimental/scope>
#include <unordered_set>

#include "engine/execution/chain.hpp"
#include "engine/execution/fit_failure.hpp"
#include "engine/execution/memory_tracker.hpp"

namespace foldwise {
namespace {

// Limits on the number of folds materialized concurrently, if memory allows. Each group of folds
// ends in a barrier at which threads idle, so a group has several folds per thread.
constexpr size_t kMinConcurrentFolds = 10;
constexpr size_t kConcurrentFoldsPerThread = 4;
constexpr size_t kMaxCacheBytes = size_t{1} << 30;

// The outputs held by a stage and its ancestors. Complete before any consumer starts.
struct OutputScope {
  struct Output {
    FoldDataPtr data;
    double amortized_seconds = 0;  // its compute time per consuming member
    std::shared_ptr<MemoryTracker::Reservation> reservation;
  };

  [[nodiscard]] const Output* find(Digest key) const {
    const auto found = outputs.find(key);
    if (found != outputs.end()) return &found->second;
    return parent != nullptr ? parent->find(key) : nullptr;
  }

  const OutputScope* parent = nullptr;
  std::unordered_map<Digest, Output, DigestHash> outputs;
};

}  // namespace

// One traversal of a schedule. Of the free memory, half is for materialized folds and prepared
// inputs, an eighth for the cache, and the rest for the chains.
class LocalExecutor::Pass {
 public:
  struct Size {
    size_t fold_count = 0;  // concurrent; 0 for a minimal pass: one fold, and one branch at a time
    size_t groups = 0;
    size_t units = 0;
  };

  Pass(LocalExecutor& executor, const CancellationToken& stop, bool reuse,
       const ResultCallback& on_result, Size size)
      : executor_(executor),
        stop_(stop),
        reuse_(reuse),
        is_minimal_(size.fold_count == 0),
        is_serial_(is_minimal_ && executor.needs_serial_fits_),
        on_result_(on_result),
        chain_allowance_(executor.free_bytes_ / (4 * std::min(executor.threads_, size.units))),
        prepare_allowance_(executor.free_bytes_ / (4 * std::min(executor.threads_, size.groups) *
                                                   std::max<size_t>(size.fold_count, 1))),
        tracker_(is_minimal_ ? std::nullopt : std::optional(executor.free_bytes_ / 2),
                 executor.memory_->capacity()) {}

  // Whether the memory limit cancelled the pass.
  [[nodiscard]] bool is_over_limit() const { return tracker_.is_over_limit(); }

  void run(const Stage& stage, const OutputScope* parent_scope) {
    struct OutputRequest {
      const Op* op;
      FoldConfig fold_config;
      size_t consumer_count;
    };
    std::vector<OutputRequest> requests;
    for (const SharedOutput& shared_output : stage.shared_outputs) {
      for (const auto& [fold_config, consumer_count] : shared_output.consumer_counts)
        requests.push_back({shared_output.op, fold_config, consumer_count});
    }
    OutputScope scope{parent_scope};
    std::vector<OutputScope::Output> outputs(requests.size());
    run_tasks(requests.size(), [&](size_t i) {
      outputs[i] = get_or_compute(*requests[i].op, requests[i].fold_config,
                                  requests[i].consumer_count, scope);
    });
    for (size_t i = 0; i < requests.size(); ++i) {
      scope.outputs.emplace(make_fold_key(requests[i].op->key, requests[i].fold_config),
                            std::move(outputs[i]));
    }
    const size_t groups = stage.groups.size();
    const auto run_branch = [&](size_t i) {
      i < groups ? run(stage.groups[i], scope) : run(stage.children[i - groups], &scope);
    };
    if (!is_minimal_) return parallel_for(groups + stage.children.size(), run_branch);
    for (size_t i = 0; i < groups + stage.children.size(); ++i) run_branch(i);
  }

 private:
  void check_stop() const {
    if (stop_.is_stop_requested() || is_over_limit()) throw Failure(FW_CANCELLED, "stopped");
  }

  void run_tasks(size_t count, const std::function<void(size_t)>& task) const {
    if (!is_serial_) return parallel_for(count, task);
    for (size_t i = 0; i < count; ++i) task(i);
  }

  // If `bytes` more do not fit in resident memory, frees the cache; then ends the pass, so that one
  // with less concurrency can take over; and only in a serial pass fails the candidate.
  void check_resident_memory(size_t bytes) {
    const ResidentMemoryMonitor* monitor = executor_.monitor_;
    if (monitor == nullptr || !monitor->find_required_limit(bytes)) return;
    executor_.cache_.clear();
    if (is_serial_) return executor_.check_memory(bytes);
    if (!monitor->find_required_limit(bytes)) return;
    if (is_minimal_) executor_.needs_serial_fits_ = true;
    tracker_.set_over_limit();
    check_stop();
  }

  // Runs a transform or a preparation under `trial_seconds`. Returns the error message on timeout.
  std::string run_within_limits(size_t allowance, MemoryTracker::Reservation& reservation,
                                const std::function<void(ExecutionContext&)>& work) {
    const Budget& budget = executor_.problem_.spec.budget;
    ExecutionContext execution(&stop_, allowance);
    if (budget.trial_seconds) execution.set_deadline(now() + *budget.trial_seconds);
    execution.set_allocation_callback([&](size_t bytes) {
      if (bytes > 0) reservation.claim(bytes);
      check_resident_memory(bytes);
    });
    try {
      work(execution);
      // A plugin may report a rejected allocation as a failure of its own.
      if (is_over_limit()) check_stop();
      return "";
    } catch (const Failure& stopped) {
      if (is_over_limit()) throw;
      return describe_cancellation(stopped, execution, budget);
    }
  }

  static FoldDataPtr make_failed_data(const FoldData& input, std::string reason) {
    return std::make_shared<FoldData>(
        FoldData{.targets = input.targets, .error = std::move(reason)});
  }

  OutputScope::Output get_or_compute(const Op& op, FoldConfig fold_config, size_t consumer_count,
                                     const OutputScope& scope) {
    const Digest key = make_fold_key(op.key, fold_config);
    if (const OutputScope::Output* output = scope.find(key)) return *output;
    OutputScope::Output output{executor_.cache_.find<FoldData>(key), 0,
                               std::make_shared<MemoryTracker::Reservation>(tracker_)};
    if (!output.data) {
      check_stop();
      compute(op, fold_config, consumer_count, scope, output);
      if (reuse_ && op.kind != Op::Kind::kSelect)
        executor_.cache_.store(key, output.data, output.data->bytes());
    }
    output.reservation->resize(output.data->bytes());
    return output;
  }

  void compute(const Op& op, FoldConfig fold_config, size_t consumer_count,
               const OutputScope& scope, OutputScope::Output& output) {
    std::vector<OutputScope::Output> parts;
    std::vector<FoldDataPtr> inputs;
    for (const OpPtr& input : op.inputs) {
      inputs.push_back(
          parts.emplace_back(get_or_compute(*input, fold_config, consumer_count, scope)).data);
      output.amortized_seconds += parts.back().amortized_seconds;
    }
    check_stop();
    const double start = now();
    const Problem& problem = executor_.problem_;
    if (op.kind == Op::Kind::kSource) {
      const Split& rows = problem.folds.all[fold_config.fold].rows;
      const auto train_count =
          static_cast<size_t>(fold_config.fraction * static_cast<double>(rows.train.size()));
      std::string reason = capture_error([&] {
        check_resident_memory(problem.data.estimate_bytes(train_count + rows.test.size()));
      });
      output.data = reason.empty() ? load_fold_data(problem, fold_config)
                                   : make_failed_data({}, std::move(reason));
    } else {
      std::string reason = run_within_limits(
          chain_allowance_, *output.reservation, [&](ExecutionContext& execution) {
            output.data = transform_fold_data(op, inputs, problem.keeps_models(), execution);
          });
      if (!output.data) output.data = make_failed_data(*inputs.front(), std::move(reason));
    }
    output.amortized_seconds += (now() - start) / static_cast<double>(consumer_count);
  }

  // Waits until the unit's footprint fits beside those of the chains that are running.
  UnitResult run_unit(const Unit& unit, const PreparedFold& prepared) {
    MemoryPool& pool = *executor_.memory_;
    const size_t free_bytes = executor_.free_bytes_;
    const size_t capacity_bytes =
        free_bytes / 4 * 3 - std::min(tracker_.bytes(), free_bytes / 8 * 5);
    const double memory_fraction = static_cast<double>(estimate_footprint(unit, prepared)) /
                                   static_cast<double>(capacity_bytes);
    // Skips the pool's lock if such a unit on every thread would use at most 1% of the memory.
    std::optional<MemoryPool::Lease> lease;
    if (memory_fraction * static_cast<double>(executor_.threads_) > 0.01) {
      lease.emplace(pool,
                    static_cast<size_t>(std::min(memory_fraction, 1.0) *
                                        static_cast<double>(pool.capacity())),
                    [&] { check_stop(); });
    }
    check_stop();
    ExecutionContext execution(&stop_, chain_allowance_);
    execution.set_allocation_callback([&](size_t bytes) {
      check_capacity(bytes, pool.capacity());
      check_resident_memory(bytes);
    });
    UnitResult result = run_chain(executor_.problem_, unit, prepared, execution);
    // The failure may be caused only by the cancellation of the pass.
    if (is_over_limit() && std::ranges::any_of(result, &Evaluation::failed)) check_stop();
    return result;
  }

  void run(const Group& group, const OutputScope& scope) {
    struct SharedInput {
      FoldConfig fold_config;
      size_t consumer_count = 0;
      std::shared_ptr<const PreparedFold> prepared;
      std::optional<MemoryTracker::Reservation> reservation;
      double amortized_seconds = 0;
      std::atomic<size_t> pending_units{0};
    };
    std::map<FoldConfig, SharedInput> inputs_by_fold;
    std::vector<SharedInput*> order;
    for (const Unit* unit : group.units) {
      SharedInput& shared = inputs_by_fold[unit->fold_config];
      if (shared.consumer_count == 0) order.push_back(&shared);
      shared.fold_config = unit->fold_config;
      shared.consumer_count += unit->members.size();
      ++shared.pending_units;
    }
    const CandidatePipeline& first = group.units.front()->first();
    const bool chained = std::any_of(group.units.begin(), group.units.end(), [&](const Unit* unit) {
      return is_chained(executor_.problem_, *unit);
    });
    const auto prepare = [&](SharedInput& shared) {
      check_stop();
      const OutputScope::Output& input =
          *scope.find(make_fold_key(group.input->key, shared.fold_config));
      const Digest key = make_fold_key(first.prepare_key, shared.fold_config).with(chained);
      shared.amortized_seconds = input.amortized_seconds;
      shared.prepared = executor_.cache_.find<PreparedFold>(key);
      MemoryTracker::Reservation& reservation = shared.reservation.emplace(tracker_);
      if (shared.prepared) return;
      const Step& estimator = *first.lowered.estimator;
      std::string reason =
          run_within_limits(prepare_allowance_, reservation, [&](ExecutionContext& execution) {
            shared.prepared =
                std::make_shared<PreparedFold>(estimator, input.data, chained, execution);
          });
      if (!shared.prepared) {
        ExecutionContext empty_context;
        shared.prepared = std::make_shared<PreparedFold>(
            estimator, make_failed_data(*input.data, std::move(reason)), chained, empty_context);
      }
      reservation.resize(shared.prepared->bytes() - shared.prepared->data().bytes());
      shared.amortized_seconds +=
          shared.prepared->seconds() / static_cast<double>(shared.consumer_count);
      if (reuse_) executor_.cache_.store(key, shared.prepared, shared.prepared->bytes());
    };
    // An input with one consumer is prepared by that consumer, for CPU cache locality.
    std::erase_if(order, [](const SharedInput* shared) { return shared->pending_units == 1; });
    parallel_for(order.size(), [&](size_t i) { prepare(*order[i]); });
    run_tasks(group.units.size(), [&](size_t i) {
      const Unit& unit = *group.units[i];
      SharedInput& shared = inputs_by_fold.at(unit.fold_config);
      if (!shared.prepared) prepare(shared);
      UnitResult result = run_unit(unit, *shared.prepared);
      for (Evaluation& evaluation : result) evaluation.seconds += shared.amortized_seconds;
      if (--shared.pending_units == 0) {
        shared.prepared = nullptr;
        shared.reservation.reset();
      }
      on_result_(unit, std::move(result));
    });
  }

  LocalExecutor& executor_;
  const CancellationToken& stop_;
  bool reuse_;
  bool is_minimal_;
  bool is_serial_;
  const ResultCallback& on_result_;
  size_t chain_allowance_;
  size_t prepare_allowance_;
  MemoryTracker tracker_;
};

LocalExecutor::LocalExecutor(const Problem& problem, const Resources& resources)
    : problem_(problem),
      arena_(resources.arena),
      threads_(arena_->threads()),
      memory_(resources.memory),
      resident_bytes_(estimate_resident_bytes(problem.data) + problem.folds.count_bytes()),
      available_bytes_(memory_->capacity() -
                       std::min(resident_bytes_, memory_->capacity() / 4 * 3)),
      free_bytes_(available_bytes_),
      cache_(resources.cache_bytes.value_or(std::min(available_bytes_ / 8, kMaxCacheBytes))) {}

void LocalExecutor::run_monitored(const std::function<void()>& job) {
  const ResidentMemoryMonitor monitor(memory_->user_limit(), resident_bytes_);
  monitor_ = &monitor;
  const std::experimental::scope_exit detach([this] { monitor_ = nullptr; });
  arena_->run(job);
}

void LocalExecutor::check_memory(size_t bytes) const {
  check_capacity(bytes, memory_->capacity());
  if (monitor_ != nullptr)
    check_capacity(monitor_->find_required_limit(bytes).value_or(0), memory_->capacity());
}

void LocalExecutor::run(std::span<const Unit* const> units, const CancellationToken& stop,
                        bool reuse, const ResultCallback& on_result) {
  // Initial estimate: a materialized fold takes its source rows plus about two transformed copies.
  const size_t max_folds_in_memory =
      free_bytes_ / (6 * std::max<size_t>(problem_.data.x->bytes(), 1));
  size_t concurrent_folds = std::clamp<size_t>(
      max_folds_in_memory, 1, std::max(kMinConcurrentFolds, kConcurrentFoldsPerThread * threads_));
  std::vector<const Unit*> remaining(units.begin(), units.end());
  std::vector<const Unit*> completed(units.size());
  std::atomic<size_t> count{0};
  const ResultCallback record_result = [&](const Unit& unit, UnitResult result) {
    on_result(unit, std::move(result));
    completed[count++] = &unit;
  };
  while (const std::optional<size_t> failed_fold_count =
             run_passes(remaining, stop, reuse, record_result, concurrent_folds)) {
    concurrent_folds = *failed_fold_count / 2;
    const std::unordered_set<const Unit*> completed_set(completed.begin(), completed.end());
    std::erase_if(remaining, [&](const Unit* unit) { return completed_set.contains(unit); });
  }
}

std::optional<size_t> LocalExecutor::run_passes(std::span<const Unit* const> units,
                                                const CancellationToken& stop, bool reuse,
                                                const ResultCallback& on_result, size_t max_folds) {
  const size_t concurrent_folds = std::max<size_t>(max_folds, 1);
  std::map<FoldConfig, size_t> fold_indices;
  for (const Unit* unit : units) fold_indices.try_emplace(unit->fold_config, 0);
  size_t next = 0;
  for (auto& [fold_config, index] : fold_indices) index = next++;

  // If the folds run in several groups, no candidate ends before the last group. Under a time
  // budget, chains therefore run in batches of doubling size, each through all the groups.
  const bool batches_chains =
      fold_indices.size() > concurrent_folds && problem_.spec.budget.seconds;
  const std::vector<size_t> chain_indices =
      batches_chains ? assign_chain_indices(units) : std::vector<size_t>();
  std::map<std::pair<size_t, size_t>, std::vector<const Unit*>> passes;
  for (size_t i = 0; i < units.size(); ++i) {
    passes[{batches_chains ? std::bit_width(chain_indices[i]) : 0,
            fold_indices[units[i]->fold_config] / concurrent_folds}]
        .push_back(units[i]);
  }
  const size_t fold_count = std::min(max_folds, fold_indices.size());
  for (const auto& [pass_key, pass_units] : passes) {
    const Stage root = build_schedule(pass_units);
    Pass pass(*this, stop, reuse || batches_chains, on_result,
              {fold_count, root.group_count(), pass_units.size()});
    if (!run_unless_cancelled([&] { pass.run(root, nullptr); }))
      return pass.is_over_limit() ? std::optional(fold_count) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace foldwise
