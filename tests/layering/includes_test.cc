#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace tagd {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// What each folder may include besides itself, core and tagd.
const std::map<std::string, Names> kLayers = {
    {"cli",
     {"daemon", "web", "publish", "capture", "record", "render", "status", "pose", "detector",
      "families", "calibrate"}},
    {"daemon",
     {"web", "publish", "capture", "record", "render", "status", "pose", "detector", "families"}},
    {"web", {"status"}},
    {"calibrate", {"pose", "detector", "families"}},
    {"publish", {"status"}},
    {"capture", {"record", "render", "status"}},
    {"record", {"status"}},
    {"status", {}},
    {"pose", {}},
    {"render", {"families"}},
    {"detector", {"cpu", "kernels", "backend", "families"}},
    {"kernels", {"backend", "families"}},
    {"cpu", {"backend", "families"}},
    {"backend", {"families"}},
    {"families", {}},
    {"core", {}},
    {"tagd", {}},
};

/// The libraries that only some paths may include, both by how they start.
const std::map<std::string, Names> kConfinedLibraries = {
    {"cub/", {"kernels/"}},
    {"thrust/", {"kernels/"}},
    {"cuda", {"kernels/"}},
    {"gflags/", {"cli/"}},
    {"spdlog/", {"daemon/log"}},
    {"boost/", {"web/", "publish/"}},
    {"gst/", {"capture/gst_"}},
    {"systemd/", {"daemon/"}},
    {"opencv2/", {"capture/opencv_", "calibrate/opencv_"}},
    {"apriltag", {}},
    {"Eigen/", {"pose/"}},
};

struct Include {
  std::string file;  ///< As an include would name it, such as "cli/main.cc".
  std::string header;
  bool is_quoted;
};

std::string folder_of(const std::string& path) { return path.substr(0, path.find('/')); }

void add_includes(const fs::path& folder, const fs::path& base, std::vector<Include>& includes) {
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with("#include")) continue;
      const std::size_t start = line.find_first_of("<\"") + 1;
      includes.push_back({.file = path.lexically_relative(base),
                          .header = line.substr(start, line.find_first_of(">\"", start) - start),
                          .is_quoted = line[start - 1] == '"'});
    }
  }
}

std::vector<Include> all_includes() {
  const fs::path root = TAGD_SOURCE_DIR;
  std::vector<Include> includes;
  add_includes(root / "src", root / "src", includes);
  add_includes(root / "kernels", root, includes);
  return includes;
}

bool may_include(const std::string& folder, const std::string& header) {
  const std::string target = folder_of(header);
  if (header.find("..") != std::string::npos) return false;
  if (target == folder || target == "tagd") return true;
  if (header.ends_with(".cuh")) return false;
  return target == "core" ? folder != "tagd" : kLayers.at(folder).contains(target);
}

TEST(Layering, IncludesPointDown) {
  const std::vector<Include> includes = all_includes();
  ASSERT_FALSE(includes.empty());
  for (const auto& [file, header, is_quoted] : includes) {
    ASSERT_TRUE(kLayers.contains(folder_of(file))) << file << " is in no layer";
    if (!is_quoted && !kLayers.contains(folder_of(header))) continue;
    EXPECT_TRUE(may_include(folder_of(file), header)) << file << " includes " << header;
  }
}

TEST(Layering, LibrariesStayWhereTheyBelong) {
  for (const auto& [file, header, is_quoted] : all_includes()) {
    for (const auto& [library, places] : kConfinedLibraries) {
      bool is_allowed = !header.starts_with(library);
      for (const std::string& place : places) is_allowed = is_allowed || file.starts_with(place);
      EXPECT_TRUE(is_allowed) << file << " includes " << header;
    }
  }
}

TEST(Layering, PublicHeadersNeedOnlyTheStandardLibrary) {
  for (const auto& [file, header, is_quoted] : all_includes()) {
    if (folder_of(file) != "tagd" || is_quoted) continue;
    EXPECT_EQ(header.find_first_of("./"), std::string::npos) << file << " includes " << header;
  }
}

}  // namespace
}  // namespace tagd
