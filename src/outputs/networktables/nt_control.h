#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagd {

/// The server has a topic by this id, or no longer has it.
struct NtAnnouncement {
  std::string name;
  std::int64_t id = 0;
  bool exists = true;
};

struct NtControl {
  std::vector<NtAnnouncement> announcements;
  int malformed_entries = 0;
};

/// A text message of NetworkTables 4. Other methods are skipped. Throws InputError unless it is a
/// list.
NtControl parse_nt_control(std::string_view text);

}  // namespace tagd
