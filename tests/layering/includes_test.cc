#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

namespace tagd {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// A folder under src includes only itself, and those on the lines before its own.
const std::vector<Names> kLayers = {
    {"tagd"},      {"base"},     {"detect", "kernels"},  {"pose"},    {"formats"},        {"draw"},
    {"calibrate"}, {"pipeline"}, {"sources", "outputs"}, {"service"}, {"cli", "bindings"}};

/// Their subfolders do not include one another.
const Names kFoldersOfStrangers = {"formats", "outputs", "sources"};

constexpr std::ptrdiff_t kMaxFilesInAFolder = 30;

/// The libraries that only some paths may include, both by how they start.
const std::map<std::string, Names> kConfinedLibraries = {
    {"cub/", {"kernels/"}},
    {"thrust/", {"kernels/"}},
    {"cuda", {"kernels/"}},
    {"spdlog/", {"base/log"}},
    {"boost/", {"base/host_", "base/http/", "base/link/udp_socket", "outputs/networktables/"}},
    {"dds/", {"base/dds/"}},
    {"nanobind/", {"bindings/python/"}},
    {"sys/socket", {}},
    {"netdb", {}},
    {"nlohmann/", {"base/"}},
    {"yaml-cpp/", {"base/"}},
    {"gst/", {"sources/gstreamer/"}},
    {"linux/videodev2", {"sources/v4l2/"}},
    {"systemd/", {"base/log", "service/daemon/"}},
    {"libav", {"formats/video/ffmpeg_"}},
    {"libswscale/", {"formats/video/ffmpeg_"}},
    {"opencv2/", {"formats/image/opencv_", "calibrate/board/opencv_", "calibrate/lens/opencv_"}},
    {"apriltag", {}},
    {"Eigen/", {"pose/", "calibrate/doubts/", "calibrate/survey/"}},
    {"ceres/", {"calibrate/survey/model/sparse_fit.cc"}},
};

struct Include {
  std::string file;  ///< As an include would name it, such as "cli/main.cc".
  std::string header;
  bool is_quoted;
};

std::string top_of(const std::string& path) { return path.substr(0, path.find('/')); }
std::string folder_of(const std::string& path) { return fs::path(path).parent_path(); }

std::size_t layer_of(const std::string& path) {
  return std::ranges::find_if(kLayers,
                              [&](const Names& names) { return names.contains(top_of(path)); }) -
         kLayers.begin();
}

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

/// Those of the project's own files, but for what the build writes.
std::vector<Include> own_includes() {
  std::vector<Include> includes = all_includes();
  std::erase_if(includes, [](const Include& include) {
    return !include.is_quoted && layer_of(include.header) == kLayers.size();
  });
  return includes;
}

bool may_include(const std::string& file, const std::string& header) {
  if (header.find("..") != std::string::npos) return false;
  if (header.ends_with(".cuh")) return top_of(file) == "kernels";
  if (top_of(file) != top_of(header)) {
    return layer_of(header) < layer_of(file) ||
           (layer_of(header) == layer_of(file) && layer_of(file) == layer_of("detect"));
  }
  return !kFoldersOfStrangers.contains(top_of(file)) || file.starts_with(folder_of(header) + '/');
}

TEST(Layering, IncludesPointDown) {
  const std::vector<Include> includes = own_includes();
  ASSERT_FALSE(includes.empty());
  for (const auto& [file, header, is_quoted] : includes) {
    ASSERT_LT(layer_of(file), kLayers.size()) << file << " is in no layer";
    EXPECT_TRUE(may_include(file, header)) << file << " includes " << header;
  }
}

TEST(Layering, NoFolderIncludesOneThatIncludesIt) {
  std::map<std::string, Names> reached;
  for (const auto& [file, header, is_quoted] : own_includes()) {
    if (folder_of(file) != folder_of(header)) reached[folder_of(file)].insert(folder_of(header));
  }
  for (const auto& [between, beyond] : reached) {
    for (auto& [folder, others] : reached) {
      if (folder != between && others.contains(between))
        others.insert(beyond.begin(), beyond.end());
    }
  }
  for (const auto& [folder, others] : reached) EXPECT_FALSE(others.contains(folder)) << folder;
}

TEST(Layering, NoFolderIsCrowded) {
  std::map<fs::path, std::ptrdiff_t> counts;
  for (const char* top : {"docs", "kernels", "src", "tests", "tools"}) {
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(TAGD_SOURCE_DIR) / top)) {
      if (entry.is_regular_file()) ++counts[entry.path().parent_path()];
    }
  }
  for (const auto& [folder, count] : counts) EXPECT_LE(count, kMaxFilesInAFolder) << folder;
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

// The linker would silently give one of them the other's constructors.
TEST(Layering, NoTwoHeadersDefineOneType) {
  const std::regex space(R"(namespace ([\w:]+) \{)");
  const std::regex type(R"((?:class|struct|enum class) (?:TAGD_\w+ )?(\w+)(?: final)? [:{].*)");
  std::map<std::string, fs::path> homes;
  for (const fs::path& path : fs::recursive_directory_iterator(TAGD_SOURCE_DIR "/src")) {
    if (path.extension() != ".h") continue;
    std::ifstream file(path);
    std::string prefix;
    std::smatch match;
    for (std::string line; std::getline(file, line);) {
      if (std::regex_match(line, match, space)) prefix = match.str(1) + "::";
      if (!std::regex_match(line, match, type)) continue;
      EXPECT_EQ(homes.emplace(prefix + match.str(1), path).first->second, path) << line;
    }
  }
  EXPECT_TRUE(homes.contains("tagd::Detector"));
}

TEST(Layering, PublicHeadersNeedOnlyTheStandardLibrary) {
  for (const auto& [file, header, is_quoted] : all_includes()) {
    if (top_of(file) != "tagd" || is_quoted) continue;
    EXPECT_EQ(header.find_first_of("./"), std::string::npos) << file << " includes " << header;
  }
}

}  // namespace

}  // namespace tagd
