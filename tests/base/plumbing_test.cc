#include <gmock/gmock.h>

#include <cmath>

#include "base/bounded_queue.h"
#include "base/document/json_writer.h"
#include "base/host_port.h"
#include "base/log.h"
#include "base/replace_file.h"
#include "base/system/child_process.h"
#include "base/text.h"
#include "tagd/error.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

TEST(BoundedQueue, DropsTheOldestAndOnceClosedGivesWhatItHolds) {
  BoundedQueue<int> queue(2);
  EXPECT_TRUE(queue.push_when_free(1));
  EXPECT_TRUE(queue.push_over_oldest(2));
  EXPECT_FALSE(queue.push_over_oldest(3));
  queue.close();
  EXPECT_FALSE(queue.push_over_oldest(4));
  EXPECT_EQ(queue.pop(), 2);
  EXPECT_EQ(queue.pop(), 3);
  EXPECT_EQ(queue.pop(), std::nullopt);
}

TEST(ReplaceFile, LeavesNoDraftWhenItFails) {
  const TempFolder folder;
  std::filesystem::create_directories(folder.path("taken/inside"));
  EXPECT_THROW(replace_file(folder.path("taken"), "bytes"), std::system_error);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(BoundedQueue, MayRefuseTheNewestAndBeAskedWithoutWaiting) {
  BoundedQueue<int> queue(1);
  EXPECT_EQ(queue.try_pop(), std::nullopt);
  EXPECT_TRUE(queue.try_push(1));
  EXPECT_FALSE(queue.try_push(2));
  EXPECT_EQ(queue.size(), 1);
  EXPECT_EQ(queue.try_pop(), 1);
}

TEST(ChildProcess, SaysHowItEnded) {
  EXPECT_EQ(ChildProcess("/bin/sh", {"-c", "exit 3"}).end(), "status 3");
  EXPECT_EQ(ChildProcess("/bin/sh", {"-c", "kill -40 $$"}).end(), "signal 40");
}

TEST(ParseInteger, TakesOnlyAWholeTextThatFits) {
  EXPECT_EQ(parse_integer<int>("-12"), -12);
  EXPECT_EQ(parse_integer<int>("ff", 16), 255);
  for (const char* text : {"", "+1", " 1", "1.0", "-1", "256"})
    EXPECT_EQ(parse_integer<std::uint8_t>(text), std::nullopt) << text;
}

TEST(RateLimit, AdmitsABurstAndThenOneInEachInterval) {
  RateLimit limit;
  int admitted = 0;
  for (auto time = 1000000ms; time < 1095s; time += 10ms) admitted += limit.admits(time) ? 1 : 0;
  EXPECT_EQ(admitted, RateLimit::kBurst + 9);
}

TEST(JsonWriter, NumbersOfEverySizeKeepTheirDigits) {
  for (double value = 1.1e-98; std::abs(value) < 1e98; value *= -1.0371) {
    EXPECT_NEAR(std::stod(JsonWriter().with_digits(value, 10).take()) / value, 1, 5.01e-10);
    EXPECT_NEAR(std::stod(JsonWriter().with_decimals(value, 4).take()), value,
                5.01e-5 + std::abs(value) * 1e-14);
  }
  JsonWriter json;
  for (const double value : {0.0, -0.5, 1000.0, 0.99999999999, 1e-4, 9.99999999999e-7, 1e12})
    json.with_digits(value, 10);
  json.with_decimals(-1e-9, 4).with_decimals(NAN, 4).with_digits(-INFINITY, 10);
  EXPECT_EQ(json.take(), "0.0,-0.5,1000.0,1.0,0.0001,10.0e-7,1.0e12,0.0,null,null");
}

TEST(JsonWriter, KeepsAUsersKeyAsText) {
  JsonWriter json;
  json.open('{').escaped_key("a\"\xff").list<int>({1, 2}).escaped_key("b").text_or_null("");
  EXPECT_EQ(json.close('}').take(), "{\"a\\\"\uFFFD\":[1,2],\"b\":null}");
}

TEST(HostPort, TakesNamesAndAddressesAndAUsualPort) {
  EXPECT_EQ(parse_host_port("robot.local", 5810), (HostPort{"robot.local", 5810}));
  EXPECT_EQ(parse_host_port("[::1]:99", 5810), (HostPort{"::1", 99}));
  EXPECT_EQ(to_string(parse_host_port("[::1]:0", std::nullopt, 0)), "[::1]:0");
}

TEST(HostPort, AMistakeIsNamed) {
  for (const auto& [text, cause] : {std::pair{"10.12.034.2:1", "leading zeros"},
                                    {"10.12.34:1", "in full"},
                                    {"::1", "brackets"},
                                    {"[robot]:1", "no valid address"},
                                    {"ws://robot:1", "name or address"},
                                    {"robot:65536", "needs a port"},
                                    {"robot:0", "needs a port"},
                                    {"robot:-1", "needs a port"},
                                    {"robot", "needs a port"},
                                    {"", "name or address"}}) {
    EXPECT_THAT(message_of<InputError>([text = text] { parse_host_port(text); }),
                testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tagd
