#include "tools/benchmark/soak/rig.h"

#include <sys/resource.h>

#include <csignal>

#include "tagd/calibration.h"
#include "tests/support/http_client.h"
#include "tests/support/udp_peer.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr int kRosDomain = 19;
constexpr auto kRecoveryTime = 30s;
constexpr std::array kCameraFaults = {Fault::kUnplugged, Fault::kHung,       Fault::kFrozen,
                                      Fault::kErrorFlag, Fault::kHalfFrames, Fault::kNoBandwidth};

/// Writes beyond it fail, as on a full disk.
void limit_file_size(rlim_t bytes) {
  const rlimit limit = {bytes, RLIM_INFINITY};
  if (setrlimit(RLIMIT_FSIZE, &limit) != 0) throw Error("cannot limit the size of files");
}

void add_counts(const CameraStatus& camera, Ledger& ledger) {
  ledger.results += camera.results;
  ledger.drops += camera.drops;
}

}  // namespace

Rig::Rig(std::string backend, int fps, unsigned seed)
    : backend_(std::move(backend)), random_(seed) {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  for (int i = 0; i < kCameras; ++i) {
    cameras_[i].fps = fps;
    fakes_.by_source["/dev/fake" + std::to_string(i)] = &cameras_[i];
  }
  const FakeCamera& first = cameras_[0];
  folder_.write("lens.yaml",
                to_yaml({first.width, first.height, LensModel::kStandard, 120, 120, 80, 60, {}}));
  Layout layout;
  for (const int id : first.ids) layout.tags.push_back({id, {{1.0 * id, 0, 1}}});
  folder_.write("layout.json", to_json(layout));

  const auto address_of_new_peer = [this](const char* kind) {
    const std::uint16_t port = UdpPeer().port();
    peers_.emplace_back(kind, port);
    return "127.0.0.1:" + std::to_string(port);
  };
  peers_yaml_ = "udp: " + address_of_new_peer("udp") + '\n';
  peers_yaml_ += "networktables: {server: '" + address_of_new_peer("networktables") + "'}\n";
  peers_yaml_ += "mavlink: {link: 'udp:" + address_of_new_peer("mavlink") +
                 "', landing_target: " + std::to_string(first.ids[0]) + "}\n";
  peers_yaml_ += "ros2: {localhost_only: true, domain: " + std::to_string(kRosDomain) + "}\n";
  peers_.emplace_back("ros2", kRosDomain);
  write_settings("");
  daemon_.emplace([this] { return fakes_.plugged_into(load_settings(folder_.path("tagd.yaml"))); });
  peers_.emplace_back("websocket", daemon_->http_address().value().port);
}

/// From one version to the other, the last camera restarts and the recorder starts a new file.
void Rig::write_settings(const std::string& extra_lines) {
  std::string yaml = "detector: {backend: " + backend_ +
                     ", mode: " + (backend_ == "cuda" ? "best" : "fast") + "}\ncameras:\n";
  for (int i = 0; i < kCameras; ++i) {
    const std::string number = std::to_string(i);
    yaml += "  - {name: camera" + number + ", source: /dev/fake" + number +
            ", calibration: lens.yaml, mount: {pitch_deg: 90}" +
            (i == kCameras - 1 && is_second_version_ ? ", format: mjpeg}\n" : "}\n");
  }
  yaml += "poses: {layout: layout.json, tag_size: 0.1}\nlog_level: off\nlisten: 127.0.0.1:0\n";
  yaml += "state_folder: state\njsonl: results.jsonl\nrecord: {folder: out, max_total_mb: ";
  folder_.write("tagd.yaml",
                yaml + (is_second_version_ ? "41}\n" : "40}\n") + peers_yaml_ + extra_lines);
}

void Rig::change_something() {
  const bool fails = one_below(4) == 0;
  const int part = one_below(kCameras + peers_.size() + 2) - kCameras;
  if (part < 0) {
    faults_.cameras += fails ? 1 : 0;
    cameras_.at(kCameras + part).fault =
        fails ? kCameraFaults.at(one_below(kCameraFaults.size())) : Fault::kNone;
  } else if (part < std::ssize(peers_)) {
    Peer& peer = *std::next(peers_.begin(), part);
    faults_.peers += fails ? 1 : 0;
    if (!fails) return peer.revive();
    one_below(2) == 0 ? peer.hang() : peer.kill();
  } else if (part == std::ssize(peers_)) {
    change_disk(fails);
  } else if (fails) {
    reload();
  }
}

void Rig::change_disk(bool fails) {
  faults_.disk += fails ? 1 : 0;
  std::filesystem::resize_file(folder_.path("results.jsonl"), 0);  // As logrotate does.
  const bool is_full = fails && one_below(3) > 0;
  limit_file_size(is_full ? one_below(2'000'000) : RLIM_INFINITY);
  std::error_code ignored;  // The recorder may add a file meanwhile.
  if (fails && !is_full) std::filesystem::remove_all(folder_.path("out"), ignored);
}

void Rig::reload() {
  ++faults_.reloads;
  change_disk(false);
  if (one_below(3) == 0) {
    write_settings("nonsense: 1\n");
    return daemon_->reload();
  }
  // Its counts must stand still to be carried over.
  cameras_.back().fault = Fault::kUnplugged;
  run_until([this](const ServiceStatus& status) {
    const CameraStatus& last = status.cameras.back();
    const bool is_still =
        !cameras_.back().is_open && last.frames_in == last.results + last.drops.total();
    return is_still ? "" : "an unplugged camera still has frames under way";
  });
  add_counts(daemon_->status().cameras.back(), retired_);
  is_second_version_ = !is_second_version_;
  write_settings("");
  daemon_->reload();
  cameras_.back().fault = Fault::kNone;
}

void Rig::mend_everything() {
  for (FakeCamera& camera : cameras_) camera.fault = Fault::kNone;
  for (Peer& peer : peers_) peer.revive();
  change_disk(false);
  const ServiceStatus before = daemon_->status();
  run_until([&](const ServiceStatus& status) {
    for (std::size_t i = 0; i < status.outputs.size(); ++i) {
      const OutputStatus& output = status.outputs[i];
      if (!output.problem.empty()) return output.name + ": " + output.problem;
      if (output.written <= before.outputs.at(i).written) return output.name + " writes nothing";
    }
    return is_healthy(status) ? std::string() : summary_line(status);
  });
}

void Rig::run_for(std::chrono::nanoseconds duration) {
  for (const auto end = monotonic_now() + duration; monotonic_now() < end;) {
    std::this_thread::sleep_for(50ms);
    daemon_->poll();
    for (const char* route : {"/metrics", "/api/status"})
      http_get(daemon_->http_address().value().port, route);
  }
}

void Rig::run_until(const std::function<std::string(const ServiceStatus&)>& obstacle) {
  for (const auto end = monotonic_now() + kRecoveryTime;;) {
    run_for(50ms);
    const std::string text = obstacle(daemon_->status());
    if (text.empty()) return;
    if (monotonic_now() > end) throw Error("the daemon does not recover: " + text);
  }
}

std::int64_t Rig::results() const {
  Ledger ledger = retired_;
  for (const CameraStatus& camera : daemon_->status().cameras) add_counts(camera, ledger);
  return ledger.results;
}

Ledger Rig::stop() {
  daemon_->stop();
  const ServiceStatus status = daemon_->status();
  Ledger ledger = retired_;
  for (const FakeCamera& camera : cameras_) ledger.sent += camera.frames_told;
  for (const CameraStatus& camera : status.cameras) add_counts(camera, ledger);
  ledger.outputs = status.outputs;
  return ledger;
}

}  // namespace tagd
