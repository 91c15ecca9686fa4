// What a strategy works with: the space, the batch that it fills and a walk over a finite space.
#pragma once

#include <foldwise/ext/strategy.h>

#include <optional>
#include <span>
#include <vector>

namespace foldwise::sdk {

using Point = std::vector<double>;

struct Cell {
  [[nodiscard]] double centre() const { return (low + high) / 2; }

  double low = 0;
  double high = 0;
};

class Space {
 public:
  explicit Space(const fw_space& space) : space_(&space) {}

  [[nodiscard]] size_t size() const { return space_->count; }
  const fw_dimension& operator[](size_t dimension) const { return *space_->dimensions[dimension]; }

  [[nodiscard]] uint64_t level_at(size_t dimension, double coordinate) const {
    return space_->level_at(space_, dimension, coordinate);
  }

  [[nodiscard]] Cell cell(size_t dimension, uint64_t level) const {
    Cell cell;
    space_->cell(space_, dimension, level, &cell.low, &cell.high);
    return cell;
  }

  // Whether the dimension has a value at this point, given the coordinates before it.
  [[nodiscard]] bool active(size_t dimension, std::span<const double> point) const {
    for (const fw_dimension* child = &(*this)[dimension]; child->parent >= 0;) {
      const auto parent = static_cast<size_t>(child->parent);
      if (child->enabled_by[level_at(parent, point[parent])] == 0) return false;
      child = &(*this)[parent];
    }
    return true;
  }

  [[nodiscard]] bool finite() const {
    for (size_t d = 0; d < size(); ++d) {
      if ((*this)[d].levels == 0) return false;
    }
    return true;
  }

 private:
  const fw_space* space_;
};

// Visits each point of a finite space once, in grid order. A continuous dimension stays at 0.5.
class GridWalk {
 public:
  explicit GridWalk(Space space) : space_(space), levels_(space.size()), point_(space.size(), 0.5) {
    for (size_t d = 0; d < space_.size(); ++d) set(d, 0);
  }

  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] const Point& point() const { return point_; }

  void advance() {
    for (size_t d = space_.size(); d-- > 0;) {
      if (levels_[d] + 1 < space_[d].levels && space_.active(d, point_)) {
        return set(d, levels_[d] + 1);
      }
      set(d, 0);
    }
    done_ = true;
  }

 private:
  void set(size_t dimension, uint64_t level) {
    levels_[dimension] = level;
    if (space_[dimension].levels > 0) point_[dimension] = space_.cell(dimension, level).centre();
  }

  Space space_;
  std::vector<uint64_t> levels_;
  Point point_;
  bool done_ = false;
};

class Batch {
 public:
  explicit Batch(const fw_batch& batch) : batch_(&batch) {}

  [[nodiscard]] size_t room() const { return batch_->room(batch_); }
  [[nodiscard]] bool one_at_a_time() const { return batch_->one_at_a_time != 0; }
  [[nodiscard]] double seconds_left() const { return batch_->seconds_left; }
  [[nodiscard]] bool is_new(std::span<const double> point) const {
    return batch_->is_new(batch_, point.data()) != 0;
  }

  // The candidate's number, or nothing if the host refused it as a repeat or for want of room.
  std::optional<int64_t> propose(std::span<const double> point, double fraction = 1,
                                 uint32_t folds = 0) {
    const fw_proposal proposal{sizeof(fw_proposal), point.data(), fraction, folds};
    const int64_t candidate = batch_->propose(batch_, &proposal);
    return candidate < 0 ? std::nullopt : std::optional(candidate);
  }

 private:
  const fw_batch* batch_;
};

}  // namespace foldwise::sdk
