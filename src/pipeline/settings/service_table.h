#pragma once

#include "base/host_port.h"
#include "base/log.h"
#include "base/settings/setting.h"

namespace tagd {

/// The only name that it takes is localhost, so that no start waits for DNS.
ValueType<std::optional<HostPort>> a_listen_address();

/// It gives the secret in the file, which is never logged or recorded. The secret has a file of its
/// own, since recordings carry the settings to whoever may download them.
ValueType<std::string> a_token_file();

ValueType<std::vector<std::string>> some_host_names();

struct ServiceTable : SettingTable {
  Setting<std::optional<HostPort>> listen =
      row("listen", a_listen_address(), usually("127.0.0.1:5800"), Restart::kServer,
          "Where the dashboard and the status are served.");
  Setting<std::string> token = row("token_file", a_token_file(), kUnset, Restart::kServer,
                                   "Holds the secret that changes from the dashboard then need.");
  Setting<std::vector<std::string>> allowed_hosts =
      row(without_flag("allowed_hosts"), some_host_names(), kUnset, Restart::kServer,
          "Further names of this machine, and of sites whose pages may use tagd.");
  Setting<std::filesystem::path> state_folder =
      row("state_folder", a_path("a folder"),
          otherwise("systemd's STATE_DIRECTORY, or else ~/.local/state/tagd"), Restart::kNothing,
          "Where changes from the dashboard are kept.");
  Setting<LogLevel> log_level =
      row("log_level", one_of<LogLevel>({"debug", "info", "warning", "error", "off"}),
          usually("info"), Restart::kNothing, "How much goes to standard error.");
};

extern const ServiceTable kService;

}  // namespace tagd
