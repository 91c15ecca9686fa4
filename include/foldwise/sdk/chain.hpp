// A fold and the candidates that one shared fit serves.
#pragma once

#include <foldwise/ext/chain.h>

#include <algorithm>
#include <foldwise/sdk/data.hpp>
#include <foldwise/sdk/failure.hpp>
#include <foldwise/sdk/predictions.hpp>
#include <numeric>
#include <string>
#include <vector>

namespace foldwise::sdk {

struct Fold {
  explicit Fold(const fw_fold& fold) : train(*fold.train) {
    for (const fw_matrix* set : std::span(fold.scored, fold.scored_count))
      scored.emplace_back(*set);
  }

  Dataset train;
  std::vector<Matrix> scored;  // one that equals train.x is the training rows
};

// The members differ only in prefix, path and readout parameters. For each, fill its predictions
// for every scored set and then finish it, or fail it.
class Members {
 public:
  explicit Members(const fw_members& members) : members_(&members) {}

  [[nodiscard]] size_t size() const { return members_->count; }
  [[nodiscard]] Params params(size_t member) const { return Params(*members_->params[member]); }

  // The members' numbers in ascending order of key(params).
  template <class Key>
  [[nodiscard]] std::vector<size_t> ordered_by(const Key& key) const {
    std::vector<size_t> order(size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return key(params(a)) < key(params(b)); });
    return order;
  }

  [[nodiscard]] Predictions predictions(size_t member, size_t set) const {
    const fw_predictions* out = members_->predictions(members_, member, set);
    if (out == nullptr) throw std::bad_alloc();
    return Predictions(*out);
  }

  void warn(size_t member, const char* code, const std::string& message) const {
    members_->warn(members_, member, code, message.c_str());
  }
  void finish(size_t member) const { members_->finish(members_, member, nullptr); }
  // Calls predict(matrix, predictions) for each of the fold's scored sets, and finishes the member.
  template <class Predict>
  void deliver(size_t member, const Fold& fold, const Predict& predict) const {
    for (size_t set = 0; set < fold.scored.size(); ++set)
      predict(fold.scored[set], predictions(member, set));
    finish(member);
  }
  void fail(size_t member, const std::string& reason) const {
    members_->finish(members_, member, reason.c_str());
  }

  // Runs the work of one member, so that a Failure in it, other than a stop, spares the rest.
  template <class Work>
  void isolate(size_t member, const Work& work) const {
    try {
      work();
    } catch (const Failure& failure) {
      if (failure.status() == FW_CANCELLED) throw;
      fail(member, failure.what());
    }
  }

 private:
  const fw_members* members_;
};

}  // namespace foldwise::sdk
