#include "base/system/machine.h"

#include <gmock/gmock.h>

#include "base/secrets.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Machine, ReadsAnOrin) {
  TempFolder root;
  const auto write = [&](const std::string& folder,
                         const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) root.write(folder + '/' + name, text + '\n');
  };
  write("sys/firmware/devicetree/base",
        {{"model", "Orin Nano\0"s}, {"compatible", "nvidia,p3767\0nvidia,tegra234\0"s}});
  write("etc", {{"nv_tegra_release", "# R36 (release), REVISION: 4.3"},
                {"os-release", "PRETTY_NAME=\"Ubuntu\""},
                {"nvpmodel.conf",
                 "# < POWER_MODEL ID=2 NAME=example >\n< POWER_MODEL ID=2 NAME=MAXN_SUPER >"}});
  write("var/lib/nvpmodel", {{"status", "pmode:0002"}});
  write("proc/sys/kernel", {{"osrelease", "5.15"}});
  write("sys/class/devfreq/17000000.gpu",
        {{"cur_freq", "306000000"}, {"min_freq", "306000000"}, {"max_freq", "1020000000"}});
  write("sys/class/thermal/thermal_zone0", {{"type", "gpu-thermal"}, {"temp", "48500"}});
  write("sys/class/thermal/thermal_zone1", {{"type", "cv0-thermal"}, {"temp", "-256000"}});
  write("sys/class/thermal/cooling_device0", {{"type", "cpufreq-cpu0"}, {"cur_state", "2"}});
  write("sys/class/thermal/cooling_device1", {{"type", "pwm-fan"}, {"cur_state", "2"}});
  write("sys/class/hwmon/hwmon2", {{"oc3_event_cnt", "7"}});
  write("sys/bus/usb/devices/1-2.1", {{"busnum", "1"},
                                      {"devpath", "2.1"},
                                      {"speed", "480"},
                                      {"idVendor", "0c45"},
                                      {"idProduct", "6366"},
                                      {"product", "OV9281"},
                                      {"serial", "UC762"}});
  write("sys/module/uvcvideo/parameters", {{"hwtimestamps", "0"}});

  const Machine orin(root.path());
  EXPECT_TRUE(orin.has_nvidia_gpu());
  EXPECT_THAT(orin.versions(),
              ElementsAre("Orin Nano", "Ubuntu", "Linux 5.15", "R36 (release), REVISION: 4.3"));
  EXPECT_EQ(orin.power_mode(), "MAXN_SUPER");
  EXPECT_THAT(orin.clocks(), ElementsAre(testing::FieldsAre("GPU", 306, 306, 1020)));
  EXPECT_FALSE(orin.clocks().at(0).is_locked());
  EXPECT_THAT(orin.temperatures_c(), ElementsAre(testing::Pair("gpu-thermal", 48.5)));
  EXPECT_THAT(orin.throttling(), ElementsAre(HasSubstr("cpufreq-cpu0"), HasSubstr("7 times")));
  EXPECT_THAT(orin.usb_layout(), ElementsAre("bus 1, port 2.1, 480 Mbit/s: 0c45:6366 OV9281"));
  EXPECT_EQ(orin.has_uvc_hardware_stamps(), false);
}

TEST(Machine, LeavesOutWhatIsNotThere) {
  TempFolder root;
  const Machine bare(root.path());
  EXPECT_FALSE(bare.has_nvidia_gpu() || bare.power_mode() || bare.has_uvc_hardware_stamps());
  EXPECT_THAT(bare.temperatures_c(), IsEmpty());
  root.write("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
  root.write("sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
  EXPECT_TRUE(bare.has_nvidia_gpu());
}

TEST(Secrets, AreTakenOutOfAddressesAndProperties) {
  EXPECT_EQ(without_secrets("a=rtsp://me:p@ss@cam/1 b=http://x:y@z name=a@b"),
            "a=rtsp://cam/1 b=http://z name=a@b");
  EXPECT_EQ(without_secrets("user-pw=a! user-pw = \"b c\" srt://h?Passphrase=d&x=1"),
            "user-pw=*** user-pw = \"***\" srt://h?Passphrase=***&x=1");
  EXPECT_EQ(without_secrets("token: unknown key"), "token: unknown key");
}

}  // namespace
}  // namespace tagd
