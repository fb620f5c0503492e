#include "pipeline/settings/service_table.h"

#include <algorithm>

namespace tagd {
namespace {

std::optional<HostPort> read_listen_address(const RawValue& value) try {
  if (value.text() == "off") return std::nullopt;
  HostPort address = parse_host_port(value.text(), std::nullopt, 0);
  if (address.host == "localhost") address.host = "127.0.0.1";
  if (!is_numeric_host(address.host)) throw InputError("a name");
  return address;
} catch (const InputError&) {
  value.fail("'" + value.text() + "' is not an address and a port, such as 127.0.0.1:5800, or off");
}

std::string read_token(const RawValue& value) {
  constexpr std::size_t kMinBytes = 8;
  constexpr std::size_t kMaxBytes = 256;
  std::string text = read_settings_file(value.path());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (text.size() < kMinBytes || text.size() > kMaxBytes ||
      std::ranges::any_of(text, [](char c) { return c <= ' ' || c > '~'; })) {
    value.fail("the file must hold one word of 8 to 256 ASCII characters");
  }
  return text;
}

std::vector<std::string> read_host_names(const RawValue& list) {
  std::vector<std::string> hosts;
  for (const RawValue& item : list.items()) {
    if (hosts.emplace_back(item.text()).find_first_of("/*, ") != std::string::npos) {
      item.fail("give plain names in a list, such as [vision.example.org, localhost]");
    }
  }
  return hosts;
}

}  // namespace

ValueType<std::optional<HostPort>> a_listen_address() {
  return {"ADDRESS:PORT, or off", read_listen_address};
}

ValueType<std::string> a_token_file() {
  return {"a file with one word of 8 to 256 ASCII characters", read_token};
}

ValueType<std::vector<std::string>> some_host_names() {
  return {"a list of names", read_host_names};
}

const ServiceTable kService;

}  // namespace tagd
