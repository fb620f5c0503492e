#pragma once

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace tagd {

/// A sparse, robust least-squares problem. Ceres solves it.
class SparseFit {
 public:
  /// Some unknowns, which the problem changes in place.
  using Block = std::span<double>;
  using Blocks = std::vector<Block>;

  /// From the values of a term's blocks, one after another, to its errors in standard deviations
  /// and their slopes by those values. The slopes start as zeros.
  using Evaluate = std::function<void(const Eigen::VectorXd& values, Eigen::VectorXd& errors,
                                      Eigen::MatrixXd& slopes)>;

  enum class Loss : std::uint8_t {
    kSquare,
    kCauchy,  ///< Outliers count less and less.
    kBelief,  ///< A square up to kMaxBelievedSigmas, beyond which it soon stops pulling at all.
  };

  static constexpr double kMaxBelievedSigmas = 5;

  SparseFit();
  ~SparseFit();

  void add(const Blocks& blocks, Eigen::Index error_count, Loss loss, Evaluate evaluate);

  /// The errors are the matrix times the values.
  void add_linear(const Blocks& blocks, Loss loss, const Eigen::MatrixXd& matrix);

  /// For blocks that some term has.
  void hold(const Blocks& blocks);

  /// `shared` are the blocks that terms from all over the problem have.
  void solve(const Blocks& shared);

  /// The inverse of the covariance of the `wanted` blocks. The work grows only in proportion to the
  /// `others` if each of those is tied to its neighbours in that list, and to no further ones.
  Eigen::MatrixXd information(const Blocks& others, const Blocks& wanted);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
