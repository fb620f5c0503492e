// guest_picture FORMAT FILE writes a 640 x 480 frame as a camera would send it in that format, and
// prints the ids of its tags as a JSON list.

#include <fstream>
#include <iostream>
#include <map>

#include "draw/random_scene.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const std::string format = argv[1];
  const std::map<std::string, int> shifts = {{"y10", 2}, {"y12", 4}, {"y16", 8}};
  constexpr char kNoColor = '\x80';
  const auto [image, truth] =
      tagd::random_frame({.width = 640, .height = 480, .tag_count = 3, .min_side_px = 60}, 1);

  std::string bytes;
  for (const std::uint8_t pixel : image.pixels) {
    const int word = shifts.contains(format) ? pixel << shifts.at(format) : pixel;
    if (format == "uyvy") bytes += kNoColor;
    bytes += static_cast<char>(word);
    if (format == "yuyv") bytes += kNoColor;
    if (shifts.contains(format)) bytes += static_cast<char>(word >> 8);
  }
  if (format == "nv12") bytes.append(bytes.size() / 2, kNoColor);
  std::ofstream(argv[2], std::ios::binary) << bytes;

  for (const tagd::Detection& tag : truth)
    std::cout << (&tag == truth.data() ? '[' : ',') << tag.id;
  std::cout << "]\n";
}
