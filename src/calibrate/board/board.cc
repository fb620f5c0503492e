#include "calibrate/board/board.h"

#include <cmath>
#include <span>

#include "calibrate/board/aruco.h"
#include "detect/families/family_table.h"
#include "draw/sheet.h"
#include "pose/checks.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using Ink = std::vector<Quadrangle>;

constexpr int kMaxSide = 50;

void add_square(Ink& ink, double left, double top, double side) {
  ink.push_back(rectangle(left, top, side, side));
}

/// `cells` is a square by rows, with 0 for black.
void add_cells(Ink& ink, std::span<const std::uint8_t> cells, Point center, double side_m) {
  const int side = static_cast<int>(std::lround(std::sqrt(cells.size())));
  const double cell_m = side_m / side;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (cells[y * side + x] != 0) continue;
      add_square(ink, center.x - side_m / 2 + x * cell_m, center.y - side_m / 2 + y * cell_m,
                 cell_m);
    }
  }
}

bool is_black(const Board& board, int column, int row) {
  return (column + (board.is_legacy ? board.rows - 1 - row : row)) % 2 == 0;
}

/// How far a grid's first tag is from the edge of the ink.
double grid_inset_m(const Board& board) {
  return board.has_crossings() ? board.pitch_m - board.marker_m : 0;
}

Ink grid_ink(const Board& board) {
  const FamilyTable& table = family_table(board.family);
  Ink ink;
  for (int id = board.first_id; id < board.first_id + board.marker_count(); ++id) {
    add_cells(ink, tag_bitmap(board.family, id), *board.marker_center_m(id),
              board.marker_m * table.total_cells / table.border_cells);
  }
  for (int row = 0; row <= board.rows && board.has_crossings(); ++row) {
    for (int column = 0; column <= board.columns; ++column) {
      add_square(ink, column * board.pitch_m, row * board.pitch_m, grid_inset_m(board));
    }
  }
  return ink;
}

void check_grid(const Board& board) {
  const FamilyTable& table = family_table(board.family);
  if (table.reversed_border) {
    throw InputError("a grid needs tags with a black border, which " + std::string(table.name) +
                     " lacks");
  }
  check_range("the tag size in metres", board.marker_m, 0.001, 1);
  check_range("the tag spacing", board.pitch_m / board.marker_m - 1, 0.099, 1.001);
  check_range("the board's last id", board.first_id + board.marker_count() - 1, 0,
              static_cast<double>(table.codes.size() - 1));
}

}  // namespace

int Board::marker_count() const {
  if (kind == BoardKind::kChessboard) return 0;
  return kind == BoardKind::kAprilGrid ? columns * rows : columns * rows / 2;
}

bool Board::has_crossings() const {
  return kind != BoardKind::kAprilGrid || family == Family::kTag36h11Border2;
}

Point Board::extent_m() const {
  const double more_m =
      kind == BoardKind::kAprilGrid ? 2 * grid_inset_m(*this) + marker_m - pitch_m : 0;
  return {columns * pitch_m + more_m, rows * pitch_m + more_m};
}

std::optional<Point> Board::marker_center_m(int id) const {
  const int index = id - first_id;
  if (index < 0 || index >= marker_count()) return std::nullopt;
  if (kind == BoardKind::kAprilGrid) {
    const int row = rows - 1 - index / columns;
    const double first_m = grid_inset_m(*this) + marker_m / 2;
    return Point{first_m + index % columns * pitch_m, first_m + row * pitch_m};
  }
  // Counted along the rows, each two squares hold one white one.
  int square = 2 * index;
  if (is_black(*this, square % columns, square / columns)) ++square;
  const int row = square / columns;
  return Point{(square % columns + 0.5) * pitch_m, (row + 0.5) * pitch_m};
}

void check_board(const Board& board) {
  const int min_side = board.kind == BoardKind::kAprilGrid ? 2 : 4;
  check_range("the number of columns", board.columns, min_side, kMaxSide);
  check_range("the number of rows", board.rows, min_side, kMaxSide);
  check_range("the first id", board.first_id, 0, UINT16_MAX);
  if (board.kind == BoardKind::kAprilGrid) return check_grid(board);
  check_range("the square size in metres", board.pitch_m, 0.001, 1);
  if (board.kind == BoardKind::kChessboard) return;
  check_range("the marker size over the square size", board.marker_m / board.pitch_m, 0.3, 0.901);
  check_range("the board's last id", board.first_id + board.marker_count() - 1, 0,
              aruco_marker_count(board.dictionary) - 1);
}

Ink board_ink(const Board& board) {
  if (board.kind == BoardKind::kAprilGrid) return grid_ink(board);
  Ink ink;
  for (int row = 0; row < board.rows; ++row) {
    for (int column = 0; column < board.columns; ++column) {
      if (!is_black(board, column, row)) continue;
      add_square(ink, column * board.pitch_m, row * board.pitch_m, board.pitch_m);
    }
  }
  for (int id = board.first_id; id < board.first_id + board.marker_count(); ++id) {
    add_cells(ink, aruco_bitmap(board.dictionary, id), *board.marker_center_m(id), board.marker_m);
  }
  return ink;
}

}  // namespace tagd
