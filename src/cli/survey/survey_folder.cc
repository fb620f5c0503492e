#include "cli/survey/survey_folder.h"

#include <unistd.h>

#include <set>

#include "base/document/json_writer.h"
#include "base/replace_file.h"
#include "base/settings/settings_editor.h"
#include "base/text.h"
#include "calibrate/survey/report/report.h"
#include "formats/result/mirror.h"
#include "formats/ros/ros_messages.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "service/settings/settings_text.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSettingsName = "tagd.yaml";
constexpr const char* kLayoutName = "layout.json";
constexpr const char* kJsonName = "report.json";
constexpr const char* kHtmlName = "report.html";

std::string yaml_text(std::string_view text) { return JsonWriter().text(text).take(); }

std::string file_stem(const std::string& camera) {
  const bool is_plain = !camera.starts_with('.') && camera.size() < 200 &&
                        std::ranges::none_of(camera, [](unsigned char letter) {
                          return letter == '/' || letter < ' ';
                        });
  std::string stem = is_plain ? as_utf8(camera) : ros_name(camera);
  std::ranges::replace(stem, '/', '_');
  return stem;
}

std::string mount_text(const MountNumbers& numbers) {
  std::string text;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    text.append(i == 0 ? "{" : ", ")
        .append(kMountKeys.at(i))
        .append(": " + with_decimals(numbers.at(i), i < 3 ? 5 : 4));
  return text + '}';
}

/// WPILib's Java refuses a family or a size within a tag. So the sizes go to the settings, and the
/// families stay only if the detector looks for several.
Layout for_wpilib(Layout layout, const Settings& settings) {
  const bool keeps_families = std::ranges::any_of(
      settings.cameras,
      [](const CameraSettings& camera) { return camera.values[kDetector.family].size() > 1; });
  for (LayoutTag& tag : layout.tags) {
    const bool shares_id = std::ranges::count(layout.tags, tag.id, &LayoutTag::id) > 1;
    if (!keeps_families && !shares_id) tag.family.reset();
    tag.size_m.reset();
  }
  return layout;
}

/// The given sizes, and those that only the layout had.
std::string sizes_text(std::vector<TagSize> sizes, const Layout& layout) {
  const auto find = [&](std::optional<Family> family, std::optional<int> id) {
    return std::ranges::find_if(
        sizes, [&](const TagSize& size) { return size.family == family && size.id == id; });
  };
  for (const LayoutTag& tag : layout.tags) {
    if (!tag.size_m || find(tag.family, tag.id) != sizes.end() || find({}, tag.id) != sizes.end())
      continue;
    const auto usual = find(tag.family, {}) != sizes.end() ? find(tag.family, {}) : find({}, {});
    if (usual == sizes.end()) {
      sizes.push_back({*tag.size_m});
    } else if (usual->size_m != *tag.size_m) {
      sizes.push_back({*tag.size_m, tag.family, tag.id});
    }
  }
  std::string text;
  for (const auto& [size_m, family, id] : sizes) {
    text += text.empty() ? "" : ",";
    if (family) text.append(family_name(*family)).append(id ? ":" : "");
    text.append(id ? std::to_string(*id) : "")
        .append(family || id ? "=" : "")
        .append(exact_text(size_m));
  }
  return yaml_text(text);
}

void set_camera(SettingsEditor& editor, std::size_t index, const SurveyedCamera& camera,
                const std::string& calibration) {
  editor.set(kCamera.calibration, yaml_text(calibration), index);
  editor.set(kCamera.calibration_camera, {}, index);
  if (!camera.mount || camera.frames == 0) return;
  const auto [shift_m, turn_deg] = camera.mount->live_sigma;
  editor.set(kCamera.mount, mount_text(camera.mount->found), index);
  editor.set(kCamera.mount_sigma,
             '[' + with_decimals(shift_m, 4) + ", " + with_decimals(turn_deg, 3) + ']', index);
  editor.set(kCamera.time_offset_ms,
             with_decimals(std::clamp(camera.mount->time_offset_ms, -1000.0, 1000.0), 2), index);
}

/// With paths that are found from anywhere.
std::string bundles_text(const BundleFiles& all) {
  std::string text;
  for (std::size_t i = 0; i < all.files.size(); ++i) {
    text += yaml_text(all.bundles[i].name) + ": " +
            yaml_text(absolute(all.files[i]).lexically_normal().string()) + '\n';
  }
  return text;
}

}  // namespace

SurveyFolder::SurveyFolder(fs::path path, const Settings& settings, const fs::path& odometry)
    : path_(std::move(path)), settings_(settings) {
  std::set<std::string> names = {kSettingsName, kLayoutName, kJsonName, kHtmlName};
  for (const CameraSettings& camera : settings.cameras) {
    std::string name = file_stem(camera.name) + ".yaml";
    for (int count = 2; !names.insert(name).second; ++count)
      name = file_stem(camera.name) + '_' + std::to_string(count) + ".yaml";
    calibration_names_[camera.name] = name;
  }
  std::error_code ignored;
  for (const std::string& name : names) {
    if (settings.reads(path_ / name) || equivalent(odometry, path_ / name, ignored))
      throw SettingsError("--out: the survey would replace its own input, " +
                          (path_ / name).string() + "; name another folder");
  }
  fs::path nearest = fs::absolute(path_);
  while (!exists(nearest, ignored) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (!is_directory(nearest, ignored) || access(nearest.c_str(), W_OK) != 0)
    throw SettingsError("--out: " + nearest.string() + " is not a folder that can be written");
}

void SurveyFolder::write(const SurveyResult& result, std::span<const std::string> jpegs) const try {
  create_directories(path_);
  for (const SurveyedCamera& camera : result.cameras) {
    const bool is_mirrored = camera.frames > 0 && std::ranges::find(settings_.cameras, camera.name,
                                                                    &CameraSettings::name)
                                                      ->values[kDetector.mirrored];
    replace_file(path_ / calibration_names_.at(camera.name),
                 to_yaml(is_mirrored ? mirror_of(camera.lens) : camera.lens, camera.name));
  }
  replace_file(path_ / kLayoutName, to_json(for_wpilib(result.layout(), settings_)));
  replace_file(path_ / kSettingsName, settings_text(result));
  replace_file(path_ / kJsonName, report_json(result));
  replace_file(path_ / kHtmlName, report_html(result, jpegs));
} catch (const std::system_error& error) {
  throw Error("cannot write into " + path_.string() + ": " + error.code().message());
}

std::string SurveyFolder::settings_text(const SurveyResult& result) const {
  const bool has_file = !settings_.file.empty();
  const std::string yaml =
      has_file ? text_in_force(settings_.file, settings_.flags, default_state_folder()).yaml
               : "version: 1\ncameras:\n- name: " + yaml_text(settings_.cameras.front().name) +
                     "\n  source: " + yaml_text(settings_.cameras.front().files.front().string());
  const RawValue document = RawValue::of_yaml(yaml, settings_.file);
  SettingsEditor editor(yaml);

  for (const SettingRow* row : joined({kDetector.rows, kPoses.rows})) {
    if (const auto flag = settings_.flags.find(row->flag);
        flag != settings_.flags.end() && row != &kDetector.backend)
      editor.set(*row, yaml_text(flag->second));
  }

  double lens_sigma_percent = 0;
  const std::vector<RawValue> entries = document[kCamera.section].items();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::string& name = settings_.cameras[i].name;
    // A file that a camera plays must be found from wherever the new settings are put.
    const RawValue source = entries[i][kCamera.source.key];
    if (std::error_code ignored;
        fs::path(source.text()).is_relative() && exists(source.path(), ignored))
      editor.set(kCamera.source, yaml_text(absolute(source.path()).lexically_normal().string()), i);
    editor.set(kCamera.name, yaml_text(name), i);
    const auto camera = std::ranges::find(result.cameras, name, &SurveyedCamera::name);
    if (camera == result.cameras.end()) continue;
    set_camera(editor, i, *camera, calibration_names_.at(name));
    lens_sigma_percent = std::max(lens_sigma_percent, camera->lens_sigma_percent);
  }

  editor.set(kPoses.layout, kLayoutName);
  editor.set(kPoses.field_size, {});
  editor.set(kPoses.bundles, bundles_text(settings_.poses[kPoses.bundles]));
  editor.set(kPoses.tag_size, sizes_text(settings_.poses[kPoses.tag_size], result.layout()));
  editor.set(kPoses.lens_sigma_percent, with_decimals(std::min(lens_sigma_percent, 20.0), 3));
  editor.set(kPoses.lens_sigma_px, with_decimals(std::min(result.corner_sigma_px, 20.0), 3));
  return editor.text();
}

}  // namespace tagd
