// fuzz_seeds FOLDER writes a few small, valid files into a subfolder for each fuzzer.

#include <lz4frame.h>
#include <zstd.h>

#include <fstream>
#include <map>
#include <numeric>

#include "base/bytes.h"
#include "formats/mcap/mcap_scanner.h"
#include "formats/recording/pose_inputs.h"
#include "formats/result/json_report.h"
#include "formats/ros/camera_info.h"
#include "formats/ros/graph_message.h"
#include "formats/ros/odometry_message.h"
#include "formats/ros/transforms.h"
#include "formats/wpilib/wpilib.h"
#include "outputs/networktables/nt_values.h"
#include "outputs/recording/frame_messages.h"
#include "outputs/recording/recorder.h"
#include "tests/support/encoders.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

const GrayImage kPicture = GrayImage::filled(8, 8, 100);

std::string recording_of(const CameraImage& image) {
  const TempFolder folder;
  Recorder({folder.path()}).write({.messages = {image_message("a", image, {})}, .attachments = {}});
  return read_file(folder.path("tagd-00000001.mcap"));
}

/// The same records in one chunk, as a ROS 2 bag would have them.
std::string chunked(const std::string& recording, const std::string& method) {
  TempFolder folder;
  const InputFile file(folder.write("whole.mcap", recording));
  McapScanner scanner(file);
  std::string records;
  while (const std::optional<McapRecord> record = scanner.next()) {
    if (record->opcode == McapOpcode::kChunk) {
      records += record->records;
    } else if (record->opcode == McapOpcode::kSchema || record->opcode == McapOpcode::kChannel) {
      records += mcap_record(record->opcode, record->content);
    }
  }
  std::string stored(2 * records.size() + 100, '\0');
  stored.resize(method == "zstd"
                    ? ZSTD_compress(stored.data(), stored.size(), records.data(), records.size(), 1)
                    : LZ4F_compressFrame(stored.data(), stored.size(), records.data(),
                                         records.size(), nullptr));
  ByteWriter fields;
  fields.raw(std::string(16, '\0')).number<std::uint64_t>(records.size()).number<std::uint32_t>(0);
  fields.sized(method).sized<std::uint64_t>(method.empty() ? records : stored);
  return McapWriter::preamble() +
         ByteWriter().raw("\x06").sized<std::uint64_t>(fields.take()).take();
}

/// 16 x 16 pixels of grey and alpha, in one strip or tile. The fields double as pixels.
std::string tiff_file(bool is_tiled) {
  std::map<int, int> fields = {{256, 16}, {257, 16}, {258, 8}, {259, 1},
                               {262, 1},  {277, 2},  {284, 1}, {338, 2}};
  fields.merge(is_tiled ? std::map<int, int>{{322, 16}, {323, 16}, {324, 8}, {325, 512}}
                        : std::map<int, int>{{273, 8}, {278, 16}, {279, 512}});
  ByteWriter file;
  file.raw("II").number<std::uint16_t>(42).number<std::uint32_t>(8);
  file.number<std::uint16_t>(fields.size());
  for (const auto& [tag, value] : fields) {
    file.number<std::uint16_t>(tag).number<std::uint16_t>(4).number<std::uint32_t>(1);
    file.number<std::uint32_t>(value);
  }
  return file.raw(std::string(512, '\0')).take();
}

void write(const char* fuzzer, const std::string& bytes) {
  static int count = 0;
  std::filesystem::create_directories(fuzzer);
  std::ofstream(fuzzer + ('/' + std::to_string(count++)), std::ios::binary) << bytes;
}

void write_files() {
  const std::string words(128, '\1');
  write("pgm", encode_pgm(kPicture));
  write("pgm", "P5\n# A comment.\n8 8\n1023\n" + words);
  for (const bool is_tiled : {false, true}) write("tiff", tiff_file(is_tiled));
  write("y4m", encode_y4m(std::vector(2, kPicture)));
  write("y4m", "YUV4MPEG2 W8 H8 F30000:1001 Cmono16\nFRAME\n" + words);

  GrayImage ramps = GrayImage::filled(27, 19, 0);
  std::iota(ramps.pixels.begin(), ramps.pixels.end(), 0);
  write("jpeg", encode_jpeg(ramps));
  write("jpeg", encode_jpeg(ramps, {JpegKind::kColor, 60, 2, 2, 0, true, true}));
  write("jpeg", without_huffman_tables(encode_jpeg(ramps, {JpegKind::kColor, 80, 2, 1, 2})));

  const std::string jpeg = encode_jpeg(kPicture);
  const std::string png = encode_png(8, 8, 0, kPicture.pixels.data());
  const std::string raw =
      recording_of({as_bytes(words), Compression::kNone, 8, 8, 16, PixelFormat::kGray16});
  write("recording", raw);
  for (const std::string& bytes : {jpeg, png}) {
    write("recording", recording_of({as_bytes(bytes), Compression::kJpeg}));
  }
  for (const char* method : {"", "zstd", "lz4"}) write("recording", chunked(raw, method));

  write("cut_recording", raw.substr(0, raw.size() * 2 / 3));
  write("cut_recording", raw.substr(0, raw.size() - 1));
  write("mjpeg", jpeg + jpeg + std::string(3, '\0') + jpeg);
}

void write_messages() {
  const Lens lens = {640, 480, LensModel::kStandard, 500, 500, 320, 240, {0.1}};
  write("camera_info", camera_info_message("a", lens, {}).cdr);

  write("ros_topic", graph_message({.node = "/a", .readers = {{}}}, kJazzyGidBytes));
  const Detection tag = {.corners = {{{10, 50}, {50, 50}, {50, 10}, {10, 10}}}};
  write("ros_topic",
        to_json({.source = "a", .width = 640, .height = 480, .result = {{tag}}, .lens = lens},
                {.mount = Pose()}));

  write("odometry", odometry_message({}).cdr);
  write("odometry", "time_s;\"x_m\";y_m;yaw_deg\r\n0;0;0;0\r\n0,02;1,5;0;90\r\n");
  const std::string start = ByteWriter()
                                .number<std::uint8_t>(0)
                                .number<std::uint32_t>(1)
                                .sized("a")
                                .sized("double[]")
                                .sized("")
                                .take();
  ByteWriter log;
  log.raw("WPILOG").number<std::uint16_t>(0x100).sized("").number<std::uint16_t>(0);
  log.number<std::uint16_t>(start.size()).raw(start);
  for (const int time_us : {0, 20'000})
    log.raw("\x10\x01\x18").number<std::uint16_t>(time_us).raw(std::string(24, '\0'));
  write("odometry", log.take());

  std::string values;
  append_nt_value(values, kNtClockId, 5'000'000, std::int64_t{1'000'000});
  append_nt_value(values, 1, 5'000'000, 0.5);
  append_nt_value(values, 1, 5'000'000, NtBytes{"rotation"});
  append_nt_value(values, 2, 5'000'000,
                  std::span<const std::int64_t>(std::vector<std::int64_t>{1, 500}));
  append_nt_value(values, 3, 5'000'000, true);
  append_nt_value(values, 4, 5'000'000, NtText{"text"});
  append_nt_value(values, 6, 5'000'000, NtText{"frc2024"});
  append_nt_value(values, 7, 5'000'000, NtBytes{struct_of(Pose())});
  append_nt_value(values, 8, 5'000'000, NtBytes{std::string(24, '\0')});
  append_nt_value(values, 10, 5'000'000, std::int64_t{12});
  write("nt_values", values);
  write(
      "peer_json",
      R"([{"method":"announce","params":{"name":"/inputs/heading","id":1,"type":"double","properties":{}}},{"method":"unannounce","params":{"name":"/inputs/excluded_tags","id":2}}])");
  write("peer_json", R"({"heading_rad":1.5,"age_ms":2,"time_ns":3,"ping":4})");
}

void write_match() {
  const TempFolder folder;
  std::string texts;
  {
    Recorder recorder({folder.path()});
    FrameReport report = {.source = "a", .width = 640, .height = 480, .result = {{Detection()}}};
    report.robot_pose.emplace();
    const RobotState robot = {5, true, false, Match{"Event", MatchType::kQualification, 3, 1}, 1.5};
    for (report.frame = 0; report.frame < 3; ++report.frame) {
      const std::chrono::milliseconds time(10 * report.frame);
      report.capture_ns = std::chrono::nanoseconds(time).count();
      recorder.write({report.frame, time,
                      FrameMessages({}).of({}, report, robot, PoseInputs(), nullptr), nullptr});
    }
    texts = to_json(report) + '\0' + to_json(PoseInputs()) + '\0' + to_json(robot) + '\0';
  }
  write("review", read_file(folder.path("tagd-00000001.mcap")));
  write("review",
        texts + texts + transforms_message({{RosTransform{"base_link", "a", {}}}}, {}).cdr);
}

void write_texts() {
  for (const char* text :
       {"cameras:\n  - {name: a, source: sim, mount: {x_m: 1}, detector: {ids: [1-3], mode: "
        "fast}}\n"
        "poses: {layout: frc2024, tag_size: '0.1,7=0.2', field_size: [16, 8]}\n"
        "record: {folder: out, max_total_mb: 5}\nudp: ['[::1]:5801']\nlisten: off\n",
        "cameras: [{source: 'argus:0', fps: 30}]\nnetworktables: {server: 1234}\n"
        "mavlink: {link: 'serial:tty:57600', landing_target: 'tag36h11:3'}\n"
        "ros2: {domain: 0, node: a, frames: ['map:=world']}\n",
        R"({"cameras":{"a":{"exposure_ms":2.5,"gain":40}},"record":{"enabled":true},"version":1})",
        R"({"cameras":[{"name":"b","source":"sim"}],"poses":{"tag_size":null}})",
        R"({"tagd_backup":1,"settings":{"cameras":[{"name":"b","source":"sim"}]}})"}) {
    write("settings", text);
  }
  for (const char* text : {"[::1]:5800", "tagd-00000008.CASJ-qualification-12.mcap", "1:02:12.5",
                           "gst:rtspsrc location=rtsp://user:word@host/ user-pw=\"a b\"",
                           "RIFF\1\1\1\1AVI LIST", "\x1a\x45\xdf\xa3\x81\1\x18\x53\x80\x67\x84"}) {
    write("short_texts", text);
  }
  write("short_texts", std::string("\0\0\0\14ftypisom\0\0\0\1mdat\0\0\0\0\0\0\1\0", 28));
  write("http",
        "GET /?a=%41+b&c HTTP/1.1\r\nHost: [::1]:80\r\nOrigin: http://robot.example\r\n\r\n");
  write("http",
        "PUT /api/a HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer password\r\n"
        "Content-Length: 2\r\n\r\n{}");
  write("pose_files",
        "{name: own, nbits: 4, h: 1, width_at_border: 4, total_width: 6, reversed_border: false,"
        " bit_x: [1, 2, 2, 1], bit_y: [1, 1, 2, 2], codes: [0x1, 0x7]}");
  write("pose_files",
        "%YAML:1.0\nnmarkers: 1\nmarkersize: 3\nmaxCorrectionBits: 0\nmarker_0: '110100010'\n");
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::filesystem::create_directories(argv[1]);
  std::filesystem::current_path(argv[1]);
  tagd::write_files();
  tagd::write_messages();
  tagd::write_match();
  tagd::write_texts();
}
