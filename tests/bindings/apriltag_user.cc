// apriltag_user FRAME.pgm [REPEATS] uses libapriltag as any program would, with a family of its own
// among the usual ones. It prints each tag's family, id, corners, translation and rotation.

#include <apriltag/apriltag.h>
#include <apriltag/apriltag_pose.h>
#include <apriltag/tag25h9.h>
#include <apriltag/tag36h11.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

namespace {

void print_and_free(matd_t* matrix) {
  for (unsigned i = 0; i < matrix->nrows * matrix->ncols; ++i) std::printf(" %f", matrix->data[i]);
  std::free(matrix);  // Debian 12 does not export matd_destroy.
}

void print(apriltag_detection_t* tag, const image_u8_t& image) {
  std::printf("%s %d", tag->family->name, tag->id);
  for (const auto& [x, y] : tag->p) std::printf(" %f %f", x, y);
  apriltag_detection_info_t facts = {tag, 0.1, 900, 900, image.width / 2.0, image.height / 2.0};
  apriltag_pose_t pose;
  estimate_tag_pose(&facts, &pose);
  print_and_free(pose.t);
  print_and_free(pose.R);
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  std::ifstream file(argv[1]);
  std::string magic;
  int width = 0;
  int height = 0;
  file >> magic >> width >> height >> magic;
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(width) * height);
  file.ignore().read(reinterpret_cast<char*>(pixels.data()), std::ssize(pixels));
  image_u8_t image = {width, height, width, pixels.data()};

  apriltag_family_t* usual = tag36h11_create();
  apriltag_family_t* own = tag25h9_create();
  own->ncodes -= 1;
  apriltag_detector_t* detector = apriltag_detector_create();
  apriltag_detector_add_family(detector, usual);
  const int repeats = argc > 2 ? std::stoi(argv[2]) : 0;
  if (repeats == 0) apriltag_detector_add_family_bits(detector, own, 1);

  zarray_t* tags = apriltag_detector_detect(detector, &image);
  for (int i = 0; i < zarray_size(tags); ++i) {
    apriltag_detection_t* tag = nullptr;
    zarray_get(tags, i, &tag);
    print(tag, image);
  }
  apriltag_detections_destroy(tags);

  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; ++i)
    apriltag_detections_destroy(apriltag_detector_detect(detector, &image));
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (repeats > 0) std::printf("%.3f ms a frame\n", time.count() / repeats);

  apriltag_detector_destroy(detector);
  tag25h9_destroy(own);
  tag36h11_destroy(usual);
}
