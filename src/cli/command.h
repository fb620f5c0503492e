#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tagd/error.h"

namespace tagd {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadUsage = 2;

/// The command line is wrong, and nothing has been done.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A subcommand, such as `tagd detect`.
struct Command {
  std::string_view name;
  std::string_view operands;  ///< As the usage line shows them.
  std::string_view summary;
  std::string_view details;
  std::vector<std::string> flags;  ///< The gflags that it takes, in the order of its help.
  int (*run)(std::span<const std::string> operands);  ///< Returns the exit status.
  /// For flags that mean something else here than where they are defined.
  std::map<std::string, std::string> flag_help = {};
};

Command calibrate_command();
Command check_command();
Command detect_command();
Command print_command();
Command run_command();

}  // namespace tagd
