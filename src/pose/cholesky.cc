#include "pose/cholesky.h"

#include <Eigen/Cholesky>

namespace tagd {

Eigen::MatrixXd solve_positive(const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& right) {
  return Eigen::LLT<Eigen::MatrixXd>(matrix).solve(right);
}

Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& matrix) {
  return solve_positive(matrix, Eigen::MatrixXd::Identity(matrix.rows(), matrix.cols()));
}

double determinant_of(const Eigen::MatrixXd& matrix) {
  const double root = Eigen::LLT<Eigen::MatrixXd>(matrix).matrixLLT().diagonal().prod();
  return root * root;
}

}  // namespace tagd
