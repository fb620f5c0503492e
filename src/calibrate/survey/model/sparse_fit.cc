#include "calibrate/survey/model/sparse_fit.h"

#include <ceres/cost_function.h>
#include <ceres/crs_matrix.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>
#include <glog/logging.h>

#include <Eigen/SparseCholesky>
#include <numeric>

#include "tagd/error.h"

namespace tagd {
namespace {

class Term final : public ceres::CostFunction {
 public:
  Term(const SparseFit::Blocks& blocks, Eigen::Index error_count, SparseFit::Evaluate evaluate)
      : evaluate_(std::move(evaluate)) {
    set_num_residuals(static_cast<int>(error_count));
    for (const SparseFit::Block& block : blocks)
      mutable_parameter_block_sizes()->push_back(static_cast<int>(block.size()));
  }

  bool Evaluate(const double* const* blocks, double* residuals, double** jacobians) const override {
    using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const std::vector<int>& sizes = parameter_block_sizes();
    Eigen::VectorXd values(std::accumulate(sizes.begin(), sizes.end(), 0));
    for (int i = 0, at = 0; i < std::ssize(sizes); at += sizes[i++])
      std::copy_n(blocks[i], sizes[i], &values[at]);

    Eigen::VectorXd errors(num_residuals());
    Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(errors.size(), values.size());
    evaluate_(values, errors, slopes);
    std::copy_n(errors.data(), errors.size(), residuals);
    for (int i = 0, at = 0; jacobians != nullptr && i < std::ssize(sizes); at += sizes[i++]) {
      if (jacobians[i] != nullptr)
        Eigen::Map<Rows>(jacobians[i], errors.size(), sizes[i]) = slopes.middleCols(at, sizes[i]);
    }
    return true;
  }

 private:
  SparseFit::Evaluate evaluate_;
};

class BeliefLoss final : public ceres::LossFunction {
 public:
  /// Gives the loss and its first two slopes.
  void Evaluate(double square, double* loss) const override {
    constexpr double kLimit = SparseFit::kMaxBelievedSigmas * SparseFit::kMaxBelievedSigmas;
    const double share = kLimit / std::max(square, kLimit);
    loss[0] = share < 1 ? kLimit * (2 - share) : square;
    loss[1] = share * share;
    loss[2] = share < 1 ? -2 * loss[1] / square : 0;
  }
};

ceres::Problem::Options problem_options() {
  ceres::Problem::Options options;
  options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  return options;
}

}  // namespace

struct SparseFit::State {
  ceres::CauchyLoss cauchy{6};
  BeliefLoss belief;
  ceres::Problem problem{problem_options()};
};

SparseFit::SparseFit() : state_(std::make_unique<State>()) {
  FLAGS_minloglevel = google::GLOG_FATAL;  // Or Ceres would print each step that it takes back.
}

SparseFit::~SparseFit() = default;

void SparseFit::add(const Blocks& blocks, Eigen::Index error_count, Loss loss, Evaluate evaluate) {
  std::vector<double*> starts;
  for (const Block& block : blocks) starts.push_back(block.data());
  const std::array<ceres::LossFunction*, 3> losses = {nullptr, &state_->cauchy, &state_->belief};
  auto term = std::make_unique<Term>(blocks, error_count, std::move(evaluate));
  state_->problem.AddResidualBlock(term.release(), losses.at(static_cast<std::size_t>(loss)),
                                   starts);
}

void SparseFit::add_linear(const Blocks& blocks, Loss loss, const Eigen::MatrixXd& matrix) {
  add(blocks, matrix.rows(), loss,
      [matrix](const Eigen::VectorXd& values, Eigen::VectorXd& errors, Eigen::MatrixXd& slopes) {
        errors = matrix * values;
        slopes = matrix;
      });
}

void SparseFit::hold(const Blocks& blocks) {
  for (const Block& block : blocks) state_->problem.SetParameterBlockConstant(block.data());
}

void SparseFit::solve(const Blocks& shared) {
  ceres::Solver::Options options;
  // Eliminating one of those early would tie all laps of a drive to each other.
  options.linear_solver_ordering = std::make_shared<ceres::ParameterBlockOrdering>();
  std::vector<double*> all;
  state_->problem.GetParameterBlocks(&all);
  for (double* block : all) options.linear_solver_ordering->AddElementToGroup(block, 0);
  for (const Block& block : shared)
    options.linear_solver_ordering->AddElementToGroup(block.data(), 1);
  options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
  options.max_num_iterations = 25;
  options.function_tolerance = 1e-5;
  // With less, the first steps would barely move the whole map, and look like the end.
  options.initial_trust_region_radius = 1e9;
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &state_->problem, &summary);
  if (!summary.IsSolutionUsable()) throw InputError("the adjustment failed: " + summary.message);
}

Eigen::MatrixXd SparseFit::information(const Blocks& others, const Blocks& wanted) {
  ceres::Problem::EvaluateOptions options;
  Eigen::Index count = 0;
  for (const Block& block : others) options.parameter_blocks.push_back(block.data());
  for (const Block& block : wanted) {
    options.parameter_blocks.push_back(block.data());
    count += std::ssize(block);
  }
  ceres::CRSMatrix crs;
  state_->problem.Evaluate(options, nullptr, nullptr, nullptr, &crs);

  using Sparse = Eigen::SparseMatrix<double>;
  const Eigen::Map<const Sparse> transposed(crs.num_cols, crs.num_rows, std::ssize(crs.values),
                                            crs.rows.data(), crs.cols.data(), crs.values.data());
  const Sparse normal = transposed * transposed.transpose();
  // In this order, the factor's last rows are what is left once the others are eliminated. The
  // shift stands in for knots that nothing holds.
  Eigen::SimplicialLLT<Sparse, Eigen::Lower, Eigen::NaturalOrdering<int>> factors;
  factors.setShift(1e-3, 1 + 1e-13).compute(normal);
  if (factors.info() != Eigen::Success) throw InputError("the frames do not determine a result");
  const Eigen::MatrixXd root = factors.matrixL().nestedExpression().bottomRightCorner(count, count);
  return root * root.transpose();
}

}  // namespace tagd
