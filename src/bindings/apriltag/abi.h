#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "tagd/detection.h"

// The memory that libapriltag shares with its programs, which lies so in 3.3 and in 3.4.5. Its
// own headers would tie this library to one release.

namespace tagd::abi {

template <typename Item>
struct List {
  std::size_t item_bytes;
  int size;
  int capacity;
  Item* items;
};

struct Image {
  std::int32_t width;
  std::int32_t height;
  std::int32_t stride;
  std::uint8_t* pixels;
};

struct Family {
  std::uint32_t code_count;
  std::uint64_t* codes;
  int border_cells;
  int total_cells;
  bool reversed_border;
  std::uint32_t bits;
  std::uint32_t* bit_x;
  std::uint32_t* bit_y;
  std::uint32_t min_distance_bits;
  char* name;
};

struct Profile {
  struct Stamp {
    std::array<char, 32> name;
    std::int64_t date_us;
  };

  std::int64_t start_us;
  List<Stamp>* stamps;
};

/// Its leading fields.
struct Detector {
  int threads;
  float quad_decimate;
  float quad_sigma;
  bool refine_edges;
  double decode_sharpening;
  bool debug;
  std::array<std::int32_t, 7> quad_thresholds;
  Profile* profile;
  std::array<std::uint32_t, 3> counts;
  List<Family*>* families;
};

/// Only the real library knows how one lies.
struct Matrix;

struct Detection {
  Family* family;
  int id;
  int hamming;
  float decision_margin;
  Matrix* homography;
  Point center;
  std::array<Point, 4> corners;
};

using Detections = List<Detection*>;

}  // namespace tagd::abi
