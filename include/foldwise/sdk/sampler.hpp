// Random points that have not been tried, for random search and as any strategy's last resort.
#pragma once

#include <foldwise/sdk/random.hpp>
#include <foldwise/sdk/search.hpp>
#include <optional>

namespace foldwise::sdk {

class Sampler {
 public:
  Sampler(Space space, uint64_t seed) : random_(seed), walk_(space), size_(space.size()) {}

  // A draw from the user's distributions, or nothing once the space is exhausted.
  std::optional<Point> draw_new(const Batch& batch) {
    Point point(size_);
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      for (double& coordinate : point) coordinate = random_.uniform();
      if (batch.is_new(point)) return point;
    }
    // Nearly all of the probability has been used up, so what is left is found by looking.
    for (; !walk_.done(); walk_.advance()) {
      if (batch.is_new(walk_.point())) return walk_.point();
    }
    return std::nullopt;
  }

 private:
  static constexpr int kAttempts = 64;

  Random random_;
  GridWalk walk_;
  size_t size_;
};

}  // namespace foldwise::sdk
