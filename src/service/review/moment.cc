#include "service/review/moment.h"

#include <algorithm>
#include <set>

#include "formats/image/decode.h"
#include "formats/image/jpeg_encoder.h"
#include "formats/result/json_report.h"

namespace tagd {
namespace {

constexpr std::array kToneNames = {"", "warn", "bad"};
constexpr int kDecimals = 2;

/// Cameras may capture at the very same time.
auto order_of(const PlacedResult& frame) { return std::tie(frame.position_us, frame.camera); }

std::optional<ParsedFrame> parsed(const PlacedResult* frame) try {
  return frame ? std::optional(ParsedFrame(*frame, frame->position_us)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

void write_robot(JsonWriter& json, const RobotState& robot) {
  json.key("robot").raw(to_json(robot));
  if (robot.match) json.key("match").text(label_of(*robot.match));
}

}  // namespace

const PlacedResult* Moment::nearest(std::int64_t position_us, const auto& is_wanted) const {
  const PlacedResult* best = nullptr;
  const auto gap_us = [&](const PlacedResult& any) {
    return std::abs(any.position_us - position_us);
  };
  for (const PlacedResult& frame : window_.frames()) {
    if (is_wanted(frame) && (!best || gap_us(frame) < gap_us(*best))) best = &frame;
  }
  return best;
}

Moment::Moment(const Timeline& timeline, OpenFiles& files, const FrameChoice& choice,
               const std::vector<std::string>& cameras)
    : window_(timeline, files, choice.position_us) {
  window_.cover(choice.position_us);
  if (choice.step != 0) frame_ = stepped(choice);
  if (frame_ == nullptr) {
    frame_ = nearest(choice.position_us, [&](const PlacedResult& frame) {
      return frame.camera == choice.camera &&
             std::abs(frame.position_us - choice.position_us) <= kMaxDisorderUs;
    });
  }
  if (frame_ == nullptr) frame_ = nearest(choice.position_us, [](const auto&) { return true; });
  if (frame_ == nullptr) throw InputError("no frame near there can be read");
  window_.cover(frame_->position_us);
  look_back(cameras);
}

/// Null at the end of the timeline.
const PlacedResult* Moment::stepped(const FrameChoice& choice) {
  const auto from = std::tie(choice.position_us, choice.camera);
  const auto is_beyond = [&](const auto& one, const auto& other) {
    return choice.step > 0 ? one > other : one < other;
  };
  const auto first_beyond = [&] {
    const PlacedResult* best = nullptr;
    for (const PlacedResult& frame : window_.frames()) {
      if (choice.steps_by_picture && !(frame.has_picture && frame.camera == choice.camera))
        continue;
      if (is_beyond(order_of(frame), from) &&
          (!best || is_beyond(order_of(*best), order_of(frame))))
        best = &frame;
    }
    return best;
  };
  while (first_beyond() == nullptr) {
    if (!(choice.step > 0 ? window_.widen_forward() : window_.widen_back())) return nullptr;
  }
  window_.cover(first_beyond()->position_us);
  return first_beyond();
}

void Moment::look_back(const std::vector<std::string>& cameras) {
  const auto lacks_picture = [&](const std::string& camera) { return !picture_of(camera); };
  while (window_.frames().front().position_us > frame_->position_us - kMaxAgeUs &&
         (!pose_before() || std::ranges::any_of(cameras, lacks_picture))) {
    if (!window_.widen_back()) return;
  }
}

/// Where a camera has only just begun, its first frame stands in.
const PlacedResult* Moment::latest_of(const std::string& camera) const {
  const auto is_within = [&](std::int64_t ahead_us) {
    return [this, &camera, ahead_us](const PlacedResult& frame) {
      const std::int64_t age_us = frame_->position_us - frame.position_us;
      return frame.camera == camera && age_us >= -ahead_us && age_us <= kMaxAgeUs;
    };
  };
  const PlacedResult* latest = nearest(frame_->position_us, is_within(0));
  return latest ? latest : nearest(frame_->position_us, is_within(kMaxDisorderUs));
}

const PlacedResult* Moment::picture_of(const std::string& camera) const {
  const PlacedResult* latest = latest_of(camera);
  if (latest == nullptr) return nullptr;
  return nearest(latest->position_us, [&](const PlacedResult& frame) {
    return frame.has_picture && frame.camera == camera &&
           std::abs(frame.position_us - frame_->position_us) <= kMaxAgeUs;
  });
}

/// As the marks compare them: in the order of the recording, and the robot's with the robot's.
const PlacedResult* Moment::pose_before() const {
  const std::optional<Glance> own = glance_at(frame_->json);
  const bool is_robots = !own || !own->pose || own->is_robots;
  const std::deque<PlacedResult>& frames = window_.frames();
  auto frame = std::find_if(frames.rbegin(), frames.rend(),
                            [this](const PlacedResult& any) { return &any == frame_; });
  while (++frame != frames.rend() && frame->position_us >= frame_->position_us - kMaxAgeUs) {
    if (!is_robots && frame->camera != frame_->camera) continue;
    const std::optional<Glance> glance = glance_at(frame->json);
    if (glance && glance->pose && glance->is_robots == is_robots) return &*frame;
  }
  return nullptr;
}

void Moment::write(JsonWriter& json, const RecordedSetup& setup) const {
  std::set<std::string> cameras;
  for (const PlacedResult& frame : window_.frames()) cameras.insert(frame.camera);
  cameras.erase(frame_->camera);
  std::deque<ParsedFrame> views;
  std::vector<const ParsedFrame*> others;
  for (const std::string& camera : cameras) {
    if (auto view = parsed(latest_of(camera))) others.push_back(&views.emplace_back(*view));
  }
  const std::optional<ParsedFrame> own = parsed(frame_);
  const std::optional<ParsedFrame> before = parsed(pose_before());
  std::vector<Reason> reasons = {{Tone::kBad, "This frame's result is damaged."}};
  if (own) {
    reasons = reasons_for(*own, before ? &*before : nullptr, others, setup);
    views.push_back(*own);
  }

  json.key("position_us").integer(frame_->position_us).key("camera").text(frame_->camera);
  write_robot(json, frame_->robot);
  if (before) json.key("before").raw(to_json(before->report));
  json.key("reasons").open('[');
  for (const auto& [tone, text] : reasons) {
    json.open('{').key("tone").text(kToneNames.at(static_cast<std::size_t>(tone)));
    json.key("text").text(text).close('}');
  }
  json.close(']').key("views").open('[');
  for (const ParsedFrame& view : views) write_view(json, view, setup);
  json.close(']');
}

void Moment::write_view(JsonWriter& json, const ParsedFrame& view,
                        const RecordedSetup& setup) const {
  json.open('{').key("position_us").integer(view.position_us);
  json.key("result").raw(to_json(view.report));
  const PlacedResult* picture = picture_of(view.report.source);
  if (const std::optional<ParsedFrame> shown = parsed(picture)) {
    json.key("picture").open('{').key("position_us").integer(picture->position_us);
    json.key("segment").integer(static_cast<std::int64_t>(picture->segment));
    json.key("offset").integer(picture->offset).key("result").raw(to_json(shown->report));
    json.key("expected").open('[');
    for (const Detection& tag : shown->report.result.detections) {
      const auto place =
          has_dropped(view.report, tag.id) ? expected_place(*shown, tag, setup) : std::nullopt;
      json.open('[');
      if (place) json.with_decimals(place->x, kDecimals).with_decimals(place->y, kDecimals);
      json.close(']');
    }
    json.close(']').close('}');
  }
  json.close('}');
}

std::string picture_at(const Segment& segment, OpenFiles& files, std::int64_t offset,
                       const std::string& camera) {
  ResultReader& reader = files.of(segment);
  reader.seek(offset);
  for (std::optional<RecordedResult> frame; (frame = reader.next()) && frame->offset == offset;) {
    if (as_utf8(frame->camera) != camera || !frame->has_picture) continue;
    const CameraImage image = reader.picture();
    if (image.compression == Compression::kJpeg) return std::string(as_text(image.bytes));
    PixelPool pool;
    std::vector<std::uint8_t> storage;
    return shrunk_jpeg(gray_of(decode(image, pool).view, storage), 1);
  }
  throw InputError("there is no such picture");
}

}  // namespace tagd
