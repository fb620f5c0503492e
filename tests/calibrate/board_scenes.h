#pragma once

#include <cstdint>
#include <vector>

#include "calibrate/board/board.h"
#include "draw/scene.h"

namespace tagd {

inline constexpr Lens kWebcam = {.width = 800,
                                 .height = 600,
                                 .fx = 640,
                                 .fy = 644,
                                 .cx = 407.3,
                                 .cy = 291.8,
                                 .coefficients = {-0.21, 0.09, 0.001, -0.0015, -0.01}};

/// About 150 degrees along the diagonal.
inline constexpr Lens kFisheyeLens = {.width = 800,
                                      .height = 600,
                                      .model = LensModel::kFisheye,
                                      .fx = 385,
                                      .fy = 383,
                                      .cx = 394.6,
                                      .cy = 305.2,
                                      .coefficients = {-0.02, 0.012, -0.004, 0.0005}};

inline const Board kCharuco = {.columns = 8, .rows = 6};
inline const Board kChessboard = {.kind = BoardKind::kChessboard, .columns = 8, .rows = 6};
inline const Board kGrid = {
    .kind = BoardKind::kAprilGrid, .columns = 5, .rows = 4, .pitch_m = 0.026, .marker_m = 0.02};

/// How somebody holds a board.
struct Handling {
  int views = 16;
  double spread = 0.75;  ///< How far out the board's middle goes; 1 is the frame's edge.
  double tilt_deg = 35;
  double width_share = 0.55;  ///< Of the frame's, when the board is in its middle.
  std::uint64_t seed = 1;
};

/// A board before a lens. The pose takes places on the board into the camera's frame.
struct BoardScene {
  Board board;
  Lens lens;
  RigidTransform pose;

  [[nodiscard]] Point true_pixel(Point board_m) const;

  /// With blur, noise and a gamma.
  [[nodiscard]] GrayImage picture(std::uint64_t noise_seed = 0) const;
};

/// The board goes around the frame, and through its middle. A chessboard stays inside it.
std::vector<BoardScene> board_scenes(const Board& board, const Lens& lens,
                                     const Handling& handling = {});

std::vector<GrayImage> board_pictures(const Board& board, const Lens& lens,
                                      const Handling& handling = {});

}  // namespace tagd
