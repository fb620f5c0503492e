#include "formats/ros/names.h"

#include <map>

namespace tagd {

std::string dds_type_name(std::string_view type) {
  return std::string(type.substr(0, type.find('/'))) +
         "::msg::dds_::" + std::string(type.substr(type.rfind('/') + 1)) + '_';
}

std::string type_hash_note(std::string_view type) {
  static const std::map<std::string_view, std::string> kHashes = {
      {"AprilTagDetectionArray",
       "6016bfe513a7c741ccbdbc6419ed6c4cabfe5f11271a96555fbf26565c6b9826"},
      {"CameraInfo", "b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275"},
      {"CompressedImage", "15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a"},
      {"DiagnosticArray", "5a8a36efb05fb25070fa0fb3810290c0e6cd4862b54a8fb975a1ee8dc55a333e"},
      {"Image", "d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47"},
      {"Imu", "7d9a00ff131080897a5ec7e26e315954b8eae3353c3f995c55faf71574000b5b"},
      {"Odometry", "3cc97dc7fb7502f8714462c526d369e35b603cfc34d946e3f2eda2766dfec6e0"},
      {"PoseWithCovarianceStamped",
       "26432f9803e43727d3c8f668d1fdb3c630f548af631e2f4e31382371bfea3b6e"},
      {"String", "df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18"},
      {"TFMessage", "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"}};
  const auto found = kHashes.find(type.substr(type.rfind('/') + 1));
  return found == kHashes.end() ? "" : "typehash=RIHS01_" + found->second + ';';
}

}  // namespace tagd
