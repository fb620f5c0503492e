#include "outputs/mavlink/mavlink_table.h"

#include <charconv>

#include "base/link/serial_port.h"

namespace tagd {
namespace {

constexpr const char* kForms = "udp:HOST:PORT, serial:DEVICE:BAUD, or off";

/// A name under /dev/serial/by-path has colons of its own.
SerialLine parse_line(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  SerialLine line = {text.substr(0, colon)};
  const char* end = text.data() + text.size();
  const bool has_baud = colon != std::string::npos && colon > 0 &&
                        std::from_chars(&text[colon + 1], end, line.baud).ptr == end;
  if (has_baud && SerialPort::takes_baud(line.baud)) return line;
  throw InputError("'" + text + "' is not DEVICE:BAUD, with a usual rate such as 57600 or 921600");
}

LinkAddress read_link(const RawValue& value) {
  const std::string text = value.text();
  const std::string rest = text.substr(text.find(':') + 1);
  if (text == "off") return std::nullopt;
  if (text.starts_with("udp:")) return parse_host_port(rest);
  if (text.starts_with("serial:")) return parse_line(rest);
  value.fail("'" + text + "' is not " + kForms);
}

}  // namespace

ValueType<LinkAddress> a_link() { return {kForms, read_link}; }

std::string to_string(const std::variant<HostPort, SerialLine>& address) {
  if (const auto* place = std::get_if<HostPort>(&address)) return "udp:" + to_string(*place);
  const auto& [device, baud] = std::get<SerialLine>(address);
  return "serial:" + device.string() + ':' + std::to_string(baud);
}

const MavlinkTable kMavlink{SettingTable("mavlink")};

}  // namespace tagd
