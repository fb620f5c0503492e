#include <algorithm>
#include <set>

#include "base/document/json_writer.h"
#include "formats/file_format.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/source.h"
#include "sources/recording/recording_reader.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxTopicsNamed = 16;

/// How far into a recording to look for a camera's own frames.
constexpr int kFramesToChooseBy = 64;

/// `wanted` is a topic, a camera's name, or empty for all.
bool is_wanted(const std::string& topic, const std::string& wanted) {
  return wanted.empty() || topic == wanted || topic == '/' + wanted + "/image" ||
         topic == '/' + wanted + "/image/compressed";
}

bool is_wanted(const RecordedFrame& frame, const std::string& wanted) {
  if (wanted.empty()) return !frame.is_depth;
  return is_wanted(frame.topic, wanted) || is_wanted(frame.original_topic, wanted);
}

class RecordingSource : public Source {
 public:
  explicit RecordingSource(const SourceRequest& request)
      : reader_(request.place),
        wanted_(request.camera.values[kReplay.topic]),
        gives_lenses_(request.camera.takes_lens_from_frames),
        pool_(request.pool),
        runs_(*request.runs) {
    if (gives_lenses_) reader_.look_ahead_for_lenses();
  }

  std::optional<Frame> next() override {
    while (const std::optional<RecordedFrame> frame = next_of_any_topic()) {
      const auto turn = frame->inputs ? std::optional(frame->inputs->turn) : std::nullopt;
      const std::int64_t run =
          frame->problem.empty() ? runs_.count(frame->topic, frame->time, turn) : 0;
      if (is_wanted(*frame, wanted_)) return copied(*frame, run);
      if (other_topics_.size() < kMaxTopicsNamed) other_topics_.insert(frame->topic);
    }
    if (has_frames_) return std::nullopt;
    if (other_topics_.empty()) {
      throw InputError("it has no whole ROS 2 Image or CompressedImage message");
    }
    std::string text = wanted_.empty() ? "it has only depth images, which --topic plays, on"
                                       : "it has no images on '" + wanted_ + "', only on";
    for (const std::string& topic : other_topics_) text += ' ' + topic;
    throw MissingTopic(text);
  }

  [[nodiscard]] double progress() const override { return reader_.progress(); }

 private:
  std::optional<RecordedFrame> next_of_any_topic() try {
    return reader_.next();
  } catch (const LostStretch& loss) {
    has_frames_ = true;
    throw BadFrame(loss.what());
  }

  /// A camera that was never calibrated has none, and gives no poses.
  std::optional<Lens> lens_of(const std::string& topic) try {
    const auto calibration = gives_lenses_ ? reader_.lenses().of(topic) : std::nullopt;
    return calibration ? std::optional(calibration->lens) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }

  Frame copied(const RecordedFrame& frame, std::int64_t run) try {
    has_frames_ = true;
    if (!frame.problem.empty()) throw InputError(frame.problem);
    return {.buffer = std::make_shared<FrameBuffer>(frame.image, pool_),
            .time = frame.time,
            .index = frame.index,
            .topic = frame.topic,
            .recorded_inputs = frame.inputs,
            .lens = lens_of(frame.topic),
            .recorded_offset = frame.offset,
            .odometry = reader_.take_odometry(),
            .run = run,
            .peer_result =
                frame.peer_result_json.empty()
                    ? nullptr
                    : std::make_shared<PeerResult>(parse_peer_result(frame.peer_result_json))};
  } catch (const InputError& error) {
    throw BadFrame(frame.topic + ": " + error.what() + " at frame " + std::to_string(frame.index));
  }

  RecordingReader reader_;
  const std::string wanted_;
  const bool gives_lenses_;
  PixelPool& pool_;
  RunCounter& runs_;
  bool has_frames_ = false;
  std::set<std::string> other_topics_;
};

bool is_recording(const std::string& path) try {
  const FileFormat format = detect_format(InputFile(path));
  return format == FileFormat::kMcap || format == FileFormat::kSqlite ||
         format == FileFormat::kZstd;
} catch (const InputError&) {
  return false;
}

/// Those of each recording's first frames, in order, up to the recording that shows `camera`.
std::vector<std::string> first_topics(const std::filesystem::path& place,
                                      const std::string& camera) {
  const auto is_its_own = [&](const std::string& topic) { return is_wanted(topic, camera); };
  std::vector<std::string> topics;
  try {
    for (const std::filesystem::path& path : media_files_at(place)) {
      if (std::ranges::any_of(topics, is_its_own) || topics.size() >= kMaxTopicsNamed) break;
      if (!is_recording(path)) continue;
      RecordingReader reader(path);
      std::optional<RecordedFrame> frame;
      for (int i = 0; i < kFramesToChooseBy && (frame = reader.next_past_losses()); ++i) {
        const std::string& topic =
            frame->original_topic.empty() ? frame->topic : frame->original_topic;
        const bool is_new = std::ranges::count(topics, topic) == 0;
        if (is_new && frame->problem.empty() && !frame->is_depth) topics.push_back(topic);
      }
    }
  } catch (const InputError&) {
    // Playing it will tell what is wrong.
  }
  return topics;
}

/// A camera plays its own frames. If it has none, the first topic stands in, unless the recording
/// is of this robot's other cameras, whose frames would give wrong poses at this one's mount.
void choose_topics(Settings& settings) {
  for (CameraSettings& camera : settings.cameras) {
    if (camera.files.empty() || camera.values.has(kReplay.topic)) continue;
    const std::vector<std::string> topics =
        first_topics(camera.files.front(), as_utf8(camera.name));
    const auto rules_out_a_stand_in = [&](const CameraSettings& any) {
      const auto is_its_own = [&](auto& topic) { return is_wanted(topic, as_utf8(any.name)); };
      return std::ranges::any_of(topics, is_its_own) &&
             (&any == &camera || any.values.differs(camera.values, kCamera.mount));
    };
    if (std::ranges::any_of(settings.cameras, rules_out_a_stand_in)) {
      camera.values.imply(kReplay.topic, as_utf8(camera.name));
    } else if (!topics.empty()) {
      camera.values.imply(kReplay.topic, topics.front());
      std::string others;
      for (const std::string& other : std::span(topics).subspan(1)) others += ", and not " + other;
      if (!others.empty() || (camera.values.has(kCamera.name) && !settings.file.empty())) {
        settings.warnings.push_back(camera.name + ": playing " + topics.front() + others +
                                    "; --topic chooses");
      }
    }
  }
}

/// Of the first of the camera's frames that has one, near the start of one of its first files.
std::optional<Calibration> recorded_calibration(const CameraSettings& camera) {
  constexpr std::size_t kMaxFiles = 4;
  std::vector<std::filesystem::path> files;
  std::string problem;
  try {
    files = media_files_at(camera.files.front());
    files.resize(std::min(files.size(), kMaxFiles));
    for (const std::filesystem::path& path : files) {
      RecordingReader reader(path);
      reader.look_ahead_for_lenses();
      std::optional<RecordedFrame> frame;
      for (int i = 0; i < kFramesToChooseBy && (frame = reader.next_past_losses()); ++i) {
        if (!is_wanted(*frame, camera.values[kReplay.topic])) continue;
        try {
          if (auto calibration = reader.lenses().of(frame->topic)) return calibration;
        } catch (const InputError& error) {
          problem = path.string() + ": " + error.what();
        }
      }
    }
  } catch (const InputError&) {
    // Playing it will tell what is wrong.
  }
  return problem.empty() ? std::nullopt : throw InputError(problem);
}

}  // namespace

SourceKind recording_source() {
  return {
      .description = "a recording",
      .nature = SourceNature::kRecording,
      .claims = is_recording,
      .open =
          [](const SourceRequest& request) { return std::make_unique<RecordingSource>(request); },
      .complete = choose_topics,
      .own_calibration = recorded_calibration};
}

}  // namespace tagd
