#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/settings/setting_values.h"

namespace tagd {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadUsage = 2;

/// The command line is wrong, and nothing has been done.
using UsageError = SettingsError;

/// What follows the command's name.
struct Arguments {
  Flags flags;
  std::vector<std::string> operands;
  std::vector<std::string> warnings;

  /// Those that the flags give to these rows. Throws UsageError.
  [[nodiscard]] SettingValues values_of(const Rows& rows) const {
    SettingValues values;
    values.read_flags(rows, flags);
    return values;
  }

  /// Throws UsageError, which ends in `cause`, if the flag of one of these rows is given.
  void refuse(const Rows& rows, const std::string& cause) const {
    for (const SettingRow* row : rows) {
      if (flags.contains(row->flag)) throw UsageError("--" + std::string(row->flag) + ' ' + cause);
    }
  }

  /// Throws UsageError, which ends in `advice`, if there is one.
  void refuse_operands(const std::string& advice) const {
    if (!operands.empty()) throw UsageError("unexpected argument '" + operands[0] + "'; " + advice);
  }
};

/// A subcommand, such as `tagd detect`.
struct Command {
  std::string_view name;
  std::string_view operands;  ///< As the usage line shows them.
  std::string_view summary;
  std::string_view details;
  Rows rows;                     ///< It takes their flags. Its help has this order.
  int (*run)(const Arguments&);  ///< Returns the exit status.
};

/// What `tagd --version` prints: a line each for the version, the commit, CUDA and its
/// architectures.
std::string version_text();

bool is_built_with_cuda();

/// In the order of the help.
std::vector<Command> all_commands();

Command calibrate_command();
Command check_command();
Command completion_command();
Command detect_command();
Command export_command();
Command print_command();
Command review_command();
Command run_command();
Command survey_command();

}  // namespace tagd
