#include "outputs/networktables/photon_topics.h"

#include "base/document/json_writer.h"
#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// A message type. Its hash is the MD5 of its text.
struct Schema {
  std::string_view name;
  std::string_view hash;
  std::string_view text;

  [[nodiscard]] std::string type() const {
    return std::string("photonstruct:").append(name).append(":").append(hash);
  }
};

/// What differs between the versions. Their bytes are laid out alike.
struct Dialect {
  Schema result;
  Schema metadata;
  std::chrono::nanoseconds tick;
};

constexpr Dialect k2026 = {
    {"PhotonPipelineResult", "4b2ff16a964b5e2bf04be0c1454d91c4",
     "PhotonPipelineMetadata:ac0a45f686457856fb30af77699ea356 metadata;"
     "PhotonTrackedTarget:cc6dbb5c5c1e0fa808108019b20863f1 targets[?];"
     "optional MultiTargetPNPResult:541096947e9f3ca2d3f425ff7b04aa7b multitagResult;"},
    {"PhotonPipelineMetadata", "ac0a45f686457856fb30af77699ea356",
     "int64 sequenceID;int64 captureTimestampMicros;int64 publishTimestampMicros;"
     "int64 timeSinceLastPong;"},
    1us};

constexpr Dialect k2027 = {
    {"PhotonPipelineResult", "fd353b11f3a818e9c5b457c7dc5a8f5c",
     "PhotonPipelineMetadata:5231116d7f87ff560e6aa5263d0eee02 metadata;"
     "PhotonTrackedTarget:cc6dbb5c5c1e0fa808108019b20863f1 targets[?];"
     "optional MultiTargetPNPResult:541096947e9f3ca2d3f425ff7b04aa7b multitagResult;"},
    {"PhotonPipelineMetadata", "5231116d7f87ff560e6aa5263d0eee02",
     "int64 sequenceID;int64 captureTimestampNanos;int64 publishTimestampNanos;"
     "int64 timeSinceLastPong;"},
    1ns};

constexpr auto kCommonSchemas = std::to_array<Schema>({
    {"PhotonTrackedTarget", "cc6dbb5c5c1e0fa808108019b20863f1",
     "float64 yaw;float64 pitch;float64 area;float64 skew;int32 fiducialId;int32 objDetectId;"
     "float32 objDetectConf;Transform3d bestCameraToTarget;Transform3d altCameraToTarget;"
     "float64 poseAmbiguity;TargetCorner:16f6ac0dedc8eaccb951f4895d9e18b6 minAreaRectCorners[?];"
     "TargetCorner:16f6ac0dedc8eaccb951f4895d9e18b6 detectedCorners[?];"},
    {"TargetCorner", "16f6ac0dedc8eaccb951f4895d9e18b6", "float64 x;float64 y;"},
    {"MultiTargetPNPResult", "541096947e9f3ca2d3f425ff7b04aa7b",
     "PnpResult:ae4d655c0a3104d88df4f5db144c1e86 estimatedPose;int16 fiducialIDsUsed[?];"},
    {"PnpResult", "ae4d655c0a3104d88df4f5db144c1e86",
     "Transform3d best;Transform3d alt;float64 bestReprojErr;float64 altReprojErr;"
     "float64 ambiguity;"},
});

const Dialect& dialect_of(PhotonVersion version) {
  return version == PhotonVersion::k2027 ? k2027 : k2026;
}

void put_target(ByteWriter& packet, const PhotonTarget& target) {
  packet.number<double>(target.yaw_deg)
      .number<double>(target.pitch_deg)
      .number<double>(target.area_percent);
  packet.number<double>(0);  // The skew.
  packet.number<std::int32_t>(target.id);
  packet.number<std::int32_t>(-1).number<float>(-1);  // An object detector's class and confidence.
  packet.raw(struct_of(target.best))
      .raw(struct_of(target.alternative))
      .number<double>(target.ambiguity);
  for (const auto& corners : {target.enclosing_rectangle, target.corners}) {
    packet.number<std::uint8_t>(corners.size());
    for (const auto [x, y] : corners) packet.number<double>(x).number<double>(y);
  }
}

/// PhotonLib's estimator takes such a result on trust, so an ambiguous one is not sent.
void put_multi_tag_result(ByteWriter& packet, const std::optional<LayoutPose>& camera) {
  std::vector<int> ids;
  if (camera && !camera->ambiguous) ids = tag_ids(*camera, TagUse::kUsed);
  ids.resize(std::min(ids.size(), kMaxPhotonTargets));
  packet.number<bool>(ids.size() >= 2);
  if (ids.size() < 2) return;
  packet.raw(struct_of(camera->pose)).raw(struct_of(camera->pose));
  packet.number<double>(camera->error_px).number<double>(camera->error_px).number<double>(0);
  packet.number<std::uint8_t>(ids.size());
  for (const int id : ids) packet.number<std::int16_t>(static_cast<std::int16_t>(id));
}

}  // namespace

void publish_photon_preamble(NtSession& session, PhotonVersion version, std::int64_t now_us) {
  const auto publish = [&](const Schema& schema) {
    session.publish_schema(schema.type(), "photonstructschema", schema.text);
  };
  for (const Schema& schema : kCommonSchemas) publish(schema);
  publish(dialect_of(version).metadata);
  publish(dialect_of(version).result);
  session.set(session.publish("/photonvision/version", "string", "{}"), now_us,
              NtText{"tagd " TAGD_VERSION});
}

void subscribe_to_requests(NtSession& session, const std::string& camera,
                           PhotonRequests& requests) {
  const auto follow = [&]<typename Type>(const char* name, Type PhotonRequests::*request) {
    session.subscribe(
        "/photonvision/" + camera + '/' + name, [&requests, request](const NtUpdate& update) {
          requests.*request = update.has_ended() ? PhotonRequests().*request : update.as<Type>();
        });
  };
  follow("pipelineIndexRequest", &PhotonRequests::pipeline);
  follow("driverModeRequest", &PhotonRequests::driver_mode);
  follow("fpsLimitRequest", &PhotonRequests::fps_limit);
  follow("enabledRequest", &PhotonRequests::enabled);
}

PhotonTopics::PhotonTopics(NtSession& session, const std::string& camera,
                           const PhotonOptions& options, const PhotonRequests& requests,
                           std::int64_t now_us)
    : session_(session),
      options_(options),
      folder_("/photonvision/" + camera + '/'),
      requests_(requests),
      packet_(session, folder_ + "rawBytes", dialect_of(options.version).result.type(),
              JsonWriter()
                  .open('{')
                  .key("message_uuid")
                  .text(dialect_of(options.version).result.hash)
                  .close('}')
                  .take()) {
  answer_requests(now_us);
  skew_.set(now_us, 0.0);
}

void PhotonTopics::publish_state(double fps, std::int64_t now_us) {
  fps_.set(now_us, fps);
  answer_requests(now_us);
}

void PhotonTopics::answer_requests(std::int64_t now_us) {
  if (std::exchange(answered_, requests_) == requests_) return;
  pipeline_.set(now_us, std::max<std::int64_t>(requests_.pipeline, 0));
  driver_mode_.set(now_us, requests_.driver_mode);
  fps_limit_.set(now_us, requests_.fps_limit);
  enabled_.set(now_us, requests_.enabled);
}

bool PhotonTopics::is_within_fps_limit(std::int64_t capture_us) {
  if (requests_.fps_limit <= 0) return true;
  const std::int64_t period_us = 1s / 1us / requests_.fps_limit;
  if (std::abs(capture_us - next_packet_us_) > period_us) next_packet_us_ = capture_us;
  if (capture_us < next_packet_us_) return false;
  next_packet_us_ += period_us;
  return true;
}

void PhotonTopics::publish(const FrameReport& report, std::int64_t sequence,
                           const PhotonTimes& times) {
  if (!view_ || !view_->suits(report)) {
    view_.emplace(report);
    const std::vector<double> intrinsics = view_->intrinsics();
    const std::vector<double> distortion = view_->distortion();
    intrinsics_.set(times.now_us, std::span(intrinsics));
    distortion_.set(times.now_us, std::span(distortion));
  }
  answer_requests(times.now_us);
  if (!is_within_fps_limit(times.capture_us)) return heartbeat_.set(times.now_us, sequence);
  const bool is_looking = requests_.enabled && !requests_.driver_mode;
  const auto targets = is_looking ? view_->targets(report) : std::vector<PhotonTarget>();
  const std::chrono::nanoseconds tick = dialect_of(options_.version).tick;
  const std::int64_t publish_us = options_.reports_latency ? times.now_us : times.capture_us;

  ByteWriter packet;
  packet.number<std::int64_t>(sequence);
  packet.number<std::int64_t>(1us * times.capture_us / tick);
  packet.number<std::int64_t>(1us * publish_us / tick);
  packet.number<std::int64_t>(times.since_pong / tick);
  packet.number<std::uint8_t>(targets.size());
  for (const PhotonTarget& target : targets) put_target(packet, target);
  put_multi_tag_result(packet, is_looking ? report.poses.camera : std::nullopt);
  packet_.set(publish_us, NtBytes{packet.view()});
  heartbeat_.set(times.now_us, sequence);
  publish_summary(targets.empty() ? nullptr : targets.data(), times);
}

void PhotonTopics::publish_summary(const PhotonTarget* best, const PhotonTimes& times) {
  const PhotonTarget target = best ? *best : PhotonTarget();
  const std::int64_t now_us = times.now_us;
  has_target_.set(now_us, best != nullptr);
  latency_ms_.set(now_us, static_cast<double>(now_us - times.capture_us) / 1e3);
  yaw_.set(now_us, target.yaw_deg);
  pitch_.set(now_us, target.pitch_deg);
  area_.set(now_us, target.area_percent);
  pixel_x_.set(now_us, target.center.x);
  pixel_y_.set(now_us, target.center.y);
  pose_.set(now_us, NtBytes{struct_of(target.best)});
}

}  // namespace tagd
