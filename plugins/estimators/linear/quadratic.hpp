// A convex quadratic in the coefficients, with a current point that moves one coordinate at a time.
#pragma once

#include "linear/cholesky.hpp"
#include "linear/loss.hpp"

namespace foldwise::linear {

// Coordinates number the elements of the coefficient matrix, column by column.
using Coordinates = std::vector<Index>;

// It keeps a factor of the Hessian on the last support that it solved for, and updates that as
// coordinates enter and leave.
class Quadratic {
 public:
  virtual ~Quadratic() = default;

  [[nodiscard]] double curvature(Index coordinate) const { return diagonal_(coordinate); }
  [[nodiscard]] virtual double slope(Index coordinate) const = 0;
  [[nodiscard]] virtual Dense compute_slopes() const = 0;
  virtual void move_coordinate(Index coordinate, double step) = 0;

  // (H + diag(ridge))^-1 v, for the Hessian H restricted to `support`; approximate unless it solves
  // directly. After that, multiply_hessian() gives (H + diag(ridge)) v for the same support.
  [[nodiscard]] virtual bool solves_directly(Index /*support*/) const { return true; }
  [[nodiscard]] virtual Vector solve(const Coordinates& support, const Vector& ridge,
                                     const Vector& v);
  [[nodiscard]] virtual Vector multiply_hessian(const Coordinates& support, const Vector& ridge,
                                                const Vector& v) const;
  // Estimated nanoseconds that one move takes, compute_slopes(), and the next solve.
  [[nodiscard]] virtual double slopes_cost() const { return 0; }
  [[nodiscard]] virtual double move_cost() const = 0;
  [[nodiscard]] virtual double solve_cost(const Coordinates& support, const Vector& ridge) const;

 protected:
  Quadratic(Dense diagonal, const sdk::Context& context);

  // The last `count` rows of the Hessian restricted to `coordinates`, up to the diagonal.
  [[nodiscard]] virtual Dense compute_hessian_rows(const Coordinates& coordinates,
                                                   Index count) const = 0;
  [[nodiscard]] virtual double entry_cost(const Coordinates& coordinates) const = 0;

  const sdk::Context* context_;

 private:
  struct Update {
    bool refactorize;
    double cost;
  };

  [[nodiscard]] Update plan_update(const Coordinates& support, const Vector& ridge) const;
  void update_factor(const Coordinates& support, const Vector& ridge);
  [[nodiscard]] Vector to_factor_order(const Coordinates& support, const Vector& v) const;
  [[nodiscard]] Vector from_factor_order(const Coordinates& support, const Vector& v) const;

  Dense diagonal_;
  Cholesky factor_;
  Coordinates factored_;
  std::vector<double> ridges_;           // of each coordinate in factored_
  std::vector<int32_t> factor_indices_;  // per coordinate: index in factored_, or -1
};

// For few coefficients: the Hessian is stored, and no step touches the rows.
class GramQuadratic final : public Quadratic {
 public:
  GramQuadratic(const Dense& gram, Dense slopes, const sdk::Context& context);

  [[nodiscard]] double slope(Index coordinate) const override { return slopes_(coordinate); }
  [[nodiscard]] Dense compute_slopes() const override { return slopes_; }
  void move_coordinate(Index coordinate, double step) override;
  [[nodiscard]] double move_cost() const override;

 private:
  [[nodiscard]] Dense compute_hessian_rows(const Coordinates& coordinates,
                                           Index count) const override;
  [[nodiscard]] double entry_cost(const Coordinates& /*among*/) const override { return 1; }

  const Dense* gram_;
  Dense slopes_;
};

// For any shape: it tracks how far each row's scores have moved, so a step costs one column.
class RowQuadratic final : public Quadratic {
 public:
  RowQuadratic(const Design& design, const Curvature& curvature, Dense slopes,
               const sdk::Context& context);

  [[nodiscard]] double slope(Index coordinate) const override;
  [[nodiscard]] Dense compute_slopes() const override;
  void move_coordinate(Index coordinate, double step) override {
    add_coordinate_step(score_change_, coordinate, step);
  }
  [[nodiscard]] bool solves_directly(Index support) const override;
  [[nodiscard]] Vector solve(const Coordinates& support, const Vector& ridge,
                             const Vector& v) override;
  [[nodiscard]] Vector multiply_hessian(const Coordinates& support, const Vector& ridge,
                                        const Vector& v) const override;
  [[nodiscard]] double move_cost() const override;
  [[nodiscard]] double slopes_cost() const override {
    return design_->product_cost(rows_->a.cols());
  }
  [[nodiscard]] double solve_cost(const Coordinates& support, const Vector& ridge) const override;

 private:
  // For a change z in the scores: a * z element by element, and each row's p'z.
  struct ScoreChange {
    Dense weighted;
    Vector mean;
  };

  [[nodiscard]] Dense compute_hessian_rows(const Coordinates& coordinates,
                                           Index count) const override;
  [[nodiscard]] double entry_cost(const Coordinates& coordinates) const override;
  [[nodiscard]] bool are_all_dense(const Coordinates& coordinates) const;
  [[nodiscard]] double iterative_cost(Index support) const;
  [[nodiscard]] ScoreChange make_zero_shift() const;
  void add_coordinate_step(ScoreChange& shift, Index coordinate, double step) const;
  [[nodiscard]] double compute_slope_change(const ScoreChange& shift, Index coordinate) const;

  const Design* design_;
  const Curvature* rows_;
  Dense initial_slopes_;
  ScoreChange score_change_;
};

}  // namespace foldwise::linear
