#include <gmock/gmock.h>

#include <numbers>

#include "base/bytes.h"
#include "formats/odometry/odometry_file.h"
#include "formats/ros/odometry_message.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using namespace std::chrono_literals;

OdometryFile read(const std::string& bytes, const std::string& entry = {}) {
  return read_odometry(TempFolder().write("odometry", bytes), entry);
}

MATCHER_P4(IsSample, time, x_m, y_m, yaw_rad, "") {
  return arg.time == time && std::hypot(arg.x_m - x_m, arg.y_m - y_m, arg.yaw_rad - yaw_rad) < 1e-9;
}

const auto kBoth =
    ElementsAre(IsSample(100s, 1.5, -2, 0), IsSample(100'020ms, 1.25, 0, std::numbers::pi / 2));

TEST(OdometryCsv, ReadsAlikeHoweverASpreadsheetSavedIt) {
  for (const char* text :
       {"time_ns,x_m,y_m,yaw_rad\n100000000000,1.5,-2,0\n100020000000,1.25,0,1.5707963268\n",
        "\ufefftime_ns;x_m;y_m;yaw_deg;\r\n1,00000E+11;1,5;\u22122;0;\r\n1,00020E+11;1,25;0;90;"
        "\r\n;;;;\r\n",
        "sep=,\rLap 3\r\rYaw (deg),Note, \"X (mm)\",Y (mm),Time "
        "(s)\r90,\"a,\n\"\"b\"\"\",1250,0,100.02\r0,,\"1,500.0\",-2000,100",
        "timestamp\tx\ty\theading_deg\n100,000,000\t1.5\t-2\t0\n100,020,000\t+1.25\t0\t90\n"}) {
    const OdometryFile file = read(text);
    EXPECT_THAT(file.samples, kBoth) << text;
    EXPECT_THAT(file.warnings, IsEmpty()) << text;
  }
}

TEST(OdometryCsv, WarnsOfWhatItMends) {
  const OdometryFile file =
      read("time_ns,x_m,y_m,yaw_deg\n100,1.5,-2,0\n100.01,n/a,0,0\n100.02,1.25,0,90\n100.04,1.");
  EXPECT_THAT(file.samples, kBoth);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("row 3"), HasSubstr("taken to be seconds")));
}

TEST(OdometryCsv, NamesTheCauseOfARefusal) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
           {"1,2,3,4\n5,6,7,8\n", "no header"},
           {"time_ns,x_m,y_m,yaw_rad\n", "fewer than two"},
           {"time_ns,x_m,y_m,yaw_rad\n1E+11,0,0,0\n1E+11,1,0,0\n", "rounded the times"},
           {"time_s,x_m,y_m,yaw_rad\n1e90,0,0,0\n2e90,1,0,0\n", "do not advance"},
           {"time_s,x_m,y_m,yaw_rad\n0,0,0,0\n0.02,1e99,0,0\n", "impossible"},
           {std::string("\xff\xfet\0i\0m\0e\0", 10), "CSV UTF-8"}}) {
    EXPECT_THAT([&text = text] { read(text); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

std::string log_with(const std::vector<std::string>& names) {
  ByteWriter log;
  log.raw("WPILOG").number<std::uint16_t>(0x100).sized("extra");
  const auto add = [&](std::uint8_t entry, std::uint32_t time_us, const std::string& payload) {
    log.number<std::uint8_t>(0x30).number<std::uint8_t>(entry).number<std::uint8_t>(payload.size());
    log.number<std::uint32_t>(time_us).raw(payload);
  };
  for (std::uint8_t entry = 1; const std::string& name : names) {
    add(0, 0,
        ByteWriter()
            .number<std::uint8_t>(0)
            .number<std::uint32_t>(entry)
            .sized(name)
            .sized("struct:Pose2d")
            .sized("")
            .take());
    add(entry, 100'000'000,
        ByteWriter().number<double>(0.5 + entry).number<double>(-2).number<double>(0).take());
    add(entry++, 100'020'000,
        ByteWriter()
            .number<double>(1.25)
            .number<double>(0)
            .number<double>(std::numbers::pi / 2)
            .take());
  }
  return log.take();
}

TEST(OdometryLog, TakesThePoseThatLooksLikeOdometryOrIsNamed) {
  EXPECT_THAT(read(log_with({"Pose"})).samples, kBoth);
  EXPECT_THAT(read(log_with({"Drive/Odometry", "Vision/Pose"})).samples, kBoth);
  const std::string two = log_with({"NT:/a", "NT:/b"});
  EXPECT_THAT(read(two.substr(0, two.size() - 5), "/a").samples, kBoth);
  EXPECT_EQ(read(two, "NT:/b").samples[0].x_m, 2.5);
  EXPECT_THAT([&] { read(two); }, ThrowsMessage<InputError>(HasSubstr("'NT:/a' 'NT:/b'")));
  EXPECT_THAT([&] { read(log_with({})); }, ThrowsMessage<InputError>(HasSubstr("no Pose2d")));
}

TEST(OdometryMessage, ReadsBack) {
  EXPECT_THAT(parse_odometry_message(odometry_message({5ms, 1, -2, -3}).cdr),
              IsSample(5ms, 1, -2, -3));
}

}  // namespace
}  // namespace tagd
