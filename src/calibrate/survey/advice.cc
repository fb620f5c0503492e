#include "calibrate/survey/advice.h"

#include "base/text.h"
#include "calibrate/survey/placing.h"

namespace tagd {
namespace {

constexpr double kMaxUsualSigmas = 6;
constexpr int kLeastFrames = 30;
constexpr double kMaxTagSigmaM = 0.015;
constexpr double kMaxErrorPx = 1;
constexpr double kMaxOutlierShare = 0.1;

/// The root of the summed squares of the distances from their mean.
double spread_m(const std::vector<Vec3>& places) {
  Vec3 mean = Vec3::Zero();
  for (const Vec3& place : places) mean += place;
  mean /= static_cast<double>(places.size());
  double sum_m2 = 0;
  for (const Vec3& place : places) sum_m2 += (place - mean).squaredNorm();
  return std::sqrt(sum_m2);
}

class Adviser {
 public:
  Adviser(Model& model, const Certainty& certainty, SurveyResult& result)
      : model_(model), certainty_(certainty), result_(result), sights_(sights_that_fit(model)) {}

  void advise() {
    result_.warnings = model_.warnings;
    if (model_.input->is_robot) {
      advise_on_robot();
      advise_on_odometry();
      advise_on_cameras();
    }
    advise_on_tags();
    advise_on_groups();
    advise_on_layout();
    advise_on_fit();
  }

 private:
  void unobservable(std::string sentence) { result_.unobservable.push_back(std::move(sentence)); }
  void warn(std::string sentence) { result_.warnings.push_back(std::move(sentence)); }

  void advise_on_robot() {
    const std::set<CameraUnknown>& open = model_.open_for_all;
    if (!model_.input->on_floor)
      unobservable(
          "Without on_floor, nothing shows how high the robot's origin is. On average, the mounts' "
          "z keep what was typed.");
    if (!model_.has_odometry()) {
      const bool was_given =
          !model_.input->given_odometry.empty() || !model_.input->recorded_odometry.empty();
      return unobservable(std::string("Without odometry, nothing shows where the robot's origin "
                                      "and heading lie among its cameras, or how late all "
                                      "cameras are together. On average, the mounts' x, y and yaw "
                                      "and the time offsets keep what was typed. ") +
                          (was_given ? "A warning says why the odometry was of no use."
                                     : "To measure them, record the odometry too."));
    }
    if (open.contains(kX) || open.contains(kY)) {
      unobservable(
          "The robot hardly turned, so nothing shows the mounts' x and y offsets from its origin. "
          "On average, they keep what was typed. Spin the robot both ways while it sees tags.");
    }
    if (open.contains(kYaw)) {
      unobservable(
          "The robot hardly travelled, so nothing shows which way is forward. On average, the "
          "mounts' yaws keep what was typed. Drive several metres while it sees tags.");
    }
    if (open.contains(kDelay)) {
      unobservable(
          "Nothing shows how late all cameras are together, so on average the time offsets keep "
          "what was typed. " +
          std::string(model_.knows_odometry_clock()
                          ? "Start, stop and turn briskly while the robot sees tags."
                          : "The odometry is on another clock; have the robot send it to tagd "
                            "while you record."));
    }
  }

  void advise_on_odometry() {
    constexpr double kMaxWheelError = 0.1;
    if (!result_.odometry_scale || std::abs(*result_.odometry_scale - 1) < kMaxWheelError) return;
    constexpr auto kUnits = std::to_array<std::pair<double, const char*>>(
        {{0.001, "millimetres"}, {0.01, "centimetres"}, {0.0254, "inches"}, {0.3048, "feet"}});
    for (const auto& [unit_m, name] : kUnits) {
      if (std::abs(*result_.odometry_scale * unit_m - 1) > kMaxWheelError) continue;
      *result_.odometry_scale *= unit_m;
      return warn(std::string("The odometry is in other units than metres. It was read as ") +
                  name + '.');
    }
    warn("The odometry's distances are " + with_decimals(*result_.odometry_scale, 2) +
         " times those that the tags show, and were scaled to fit. Check its units, the wheels' "
         "size and tag_size.");
  }

  void advise_on_cameras() {
    constexpr std::array kNames = {"x",   "y",    "z",    "tilt", "tilt",
                                   "yaw", "lens", "lens", "lens", "time offset"};
    for (std::size_t i = 0; i < model_.cameras.size(); ++i) {
      const std::string name = "Camera '" + result_.cameras[i].name + "'";
      if (result_.cameras[i].frames == 0) {
        unobservable(
            name + " saw no tag, and keeps all that was typed. Turn it towards tags as you drive.");
        continue;
      }
      advise_on_changes(model_.cameras[i], name);
      const Certainty::CameraMatrix covariance = certainty_.of_cameras(i, i, Gauge::kAsTyped);
      std::vector<std::string> open;
      for (Eigen::Index unknown = 0; unknown < kCameraUnknowns; ++unknown) {
        const bool is_open = unknown == kDelay
                                 ? model_.cameras[i].is_delay_open
                                 : std::sqrt(covariance(unknown, unknown)) >
                                       open_sigmas(model_, model_.cameras[i])[unknown];
        const bool is_new = open.empty() || open.back() != kNames.at(unknown);
        if (is_open && is_new &&
            (unknown != kZ || (model_.input->on_floor && model_.noise.layout < 2)))
          open.emplace_back(kNames.at(unknown));
      }
      if (open.empty()) continue;
      std::string list;
      for (const std::string& one : open) list.append(list.empty() ? "" : ", ").append(one);
      unobservable(name +
                   " saw too little to measure these, which stay near what was typed: " + list +
                   ". Drive so that it sees several tags, near and far, while another camera sees "
                   "some too.");
    }
  }

  void advise_on_changes(const ModelCamera& camera, const std::string& name) {
    constexpr double kMaxUsualDelayS = 0.1;
    if (std::abs(camera.delay_s) > kMaxUsualDelayS) {
      warn(name + " has frames that are stamped " +
           with_decimals(1e3 * std::abs(camera.delay_s), 0) +
           (camera.delay_s < 0 ? " ms later" : " ms earlier") +
           " than was typed. If that seems wrong, check the odometry's times.");
    }
    const auto sigmas_from = [&](const ModelCamera& typed) {
      return step_between(typed.mount.base, camera.mount.pose())
          .cwiseQuotient(2 * open_sigmas(model_, camera).head<6>())
          .norm();
    };
    if (sigmas_from(camera) < kMaxUsualSigmas) return;
    const Vec6& step = camera.mount.step;
    const ModelCamera& nearest = *std::ranges::min_element(model_.cameras, {}, sigmas_from);
    warn(name + " is " + with_decimals(1e3 * step.head<3>().norm(), 0) + " mm and " +
         with_decimals(degrees(step.tail<3>().norm()), 1) + " degrees from its typed mount." +
         (sigmas_from(nearest) < kMaxUsualSigmas
              ? " It sits where '" + nearest.typed->name +
                    "' was typed, so their sources may be swapped."
              : ""));
  }

  void advise_on_tags() {
    std::vector<int> unseen;
    std::vector<int> guessed;
    std::vector<int> added;
    std::vector<int> left_out;
    for (std::size_t i = 0; i < model_.tags.size(); ++i) {
      const ModelTag& tag = model_.tags[i];
      const std::size_t views = sights_[i].size();
      if (tag.twin_of || tag.is_ambiguous) continue;
      if (tag.typed == nullptr && !is_mapped(model_, i, views)) {
        if (tag.is_placed || model_.input->is_robot) left_out.push_back(tag.id);
        continue;
      }
      if (tag.typed == nullptr && !model_.input->layout.tags.empty()) added.push_back(tag.id);
      if (tag.size_m == 0) {
        unseen.push_back(tag.id);
      } else if (views < kLeastViewsToMove || certainty_.alone_m(i) > kMaxTagSigmaM) {
        guessed.push_back(tag.id);
      }
    }
    if (!unseen.empty())
      unobservable("No frame shows " + name_tags(unseen) + ". The layout keeps what was typed.");
    if (!guessed.empty()) {
      unobservable("Too few views, or only distant ones, show " + name_tags(guessed) +
                   ". Such a place is little better than a guess. Pass nearer, and from more than "
                   "one side.");
    }
    if (!added.empty()) warn("The layout did not have " + name_tags(added) + ", and now does.");
    if (!left_out.empty())
      warn("The layout does not get " + name_tags(left_out) +
           ", since too few views agree on one place.");
  }

  /// A robot's path joins what no single frame does.
  void advise_on_groups() {
    const auto groups = groups_of_tags(model_);
    if (model_.input->is_robot || groups.size() < 2) return;
    const auto is_origin = [&](std::size_t tag) { return model_.tags[tag].is_origin; };
    const auto main = std::ranges::find_if(
        groups, [&](const auto& group) { return std::ranges::any_of(group, is_origin); });
    for (const std::vector<std::size_t>& group : groups) {
      if (&group == &(main != groups.end() ? *main : groups.front())) continue;
      std::vector<int> ids;
      for (const std::size_t tag : group) ids.push_back(model_.tags[tag].id);
      unobservable("No frame connects the group of " + name_tags(ids) + " to the other tags, so " +
                   (model_.tags[group.front()].is_placed ? "only the layout says where it lies"
                                                         : "the map leaves it out") +
                   ". Take pictures that show tags of both groups at once.");
    }
  }

  /// A tag's size is the survey's only ruler, so a wrong one scales the whole map.
  void advise_on_layout() {
    std::vector<const SurveyedTag*> tags;
    for (const SurveyedTag& tag : result_.tags) {
      if (tag.has_moved && tag.typed && tag.shift_m > 0) {
        const Vec6 step = step_between(to_rigid(*tag.typed), to_rigid(tag.place.pose));
        warn("Tag " + std::to_string(tag.place.id) + " is " + with_decimals(1e3 * tag.shift_m, 0) +
             " mm and " + with_decimals(degrees(step.tail<3>().norm()), 1) +
             " degrees from where the layout had it. It may have been knocked.");
      } else if (tag.typed && tag.shift_m > 0) {
        tags.push_back(&tag);
      }
    }
    if (tags.size() < 4) return;
    std::vector<Vec3> typed;
    std::vector<Vec3> found;
    for (const SurveyedTag* tag : tags) {
      typed.push_back(to_rigid(*tag->typed).translation);
      found.push_back(to_rigid(tag->place.pose).translation);
    }
    const double scale = spread_m(found) / spread_m(typed);
    const double scale_sigma = model_.input->layout_sigma.shift_m / spread_m(typed);
    if (std::abs(scale - 1) > std::max(4 * scale_sigma, 0.003)) {
      warn("The map came out " + with_decimals(100 * std::abs(scale - 1), 1) +
           (scale > 1 ? "% larger" : "% smaller") + " than the layout. The prints are probably " +
           with_decimals(100 / scale, 1) + "% of tag_size: measure one, and survey again.");
    } else if (model_.noise.layout > 2) {
      warn("Most tags are about " + with_decimals(model_.noise.layout, 0) +
           " times as far from their places as the layout's sigmas allow.");
    }
  }

  void advise_on_fit() {
    int frames = 0;
    for (const SurveyedCamera& camera : result_.cameras) frames += camera.frames;
    if (model_.input->is_robot && frames < kLeastFrames) {
      warn("There are too few views: only " + std::to_string(frames) +
           " frames show tags that fit, so the result is rough. Record a lap of half a minute.");
    }
    double views = 0;
    double outliers = 0;
    const auto all = model_.sights_by_tag();
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!model_.tags[i].is_placed) continue;
      views += static_cast<double>(all[i].size());
      outliers += static_cast<double>(all[i].size() - sights_[i].size());
    }
    if (result_.error_px > kMaxErrorPx || outliers > kMaxOutlierShare * views) {
      warn("The fit is poor: " + with_decimals(100 * outliers / views, 0) +
           "% of the views fit nothing, and the rest are off by " +
           with_decimals(result_.error_px, 2) +
           " pixels. Check the calibrations, the tags' sizes and the frames' times, and that no "
           "camera is loose.");
    }
  }

  Model& model_;
  const Certainty& certainty_;
  SurveyResult& result_;
  const std::vector<std::vector<Sight>> sights_;
};

}  // namespace

void add_advice(Model& model, const Certainty& certainty, SurveyResult& result) {
  Adviser(model, certainty, result).advise();
}

}  // namespace tagd
