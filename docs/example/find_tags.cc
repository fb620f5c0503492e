#include <tagd/detector.h>

#include <cstdio>
#include <exception>

#include "photo.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: find_tags PHOTO.jpg");
  const Photo photo(argv[1]);

  tagd::Detector detector;
  const tagd::FrameView frame{
      .data = photo.pixels.data(), .width = photo.width, .height = photo.height};
  for (const tagd::Detection& tag : detector.detect(frame).detections) {
    std::printf("tag %d at pixel %.1f, %.1f\n", tag.id, tag.center.x, tag.center.y);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
