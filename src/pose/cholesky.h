#pragma once

#include <Eigen/Core>

// For symmetric, positive definite matrices, where speed matters little. Eigen takes many seconds
// to compile a decomposition for each size and in each library, so they share this one.

namespace tagd {

/// The inverse of `matrix`, times `right`.
Eigen::MatrixXd solve_positive(const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& right);

/// Not finite for a matrix of zeros.
Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& matrix);

double determinant_of(const Eigen::MatrixXd& matrix);

}  // namespace tagd
