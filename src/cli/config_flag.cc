#include "cli/config_flag.h"

#include "service/settings/all_rows.h"
#include "service/settings/load_settings.h"

namespace tagd {

const ConfigTable kConfig;

Rows daemon_flags() { return joined({kConfig.rows, all_rows()}); }

Settings daemon_settings(const Arguments& arguments) {
  return load_settings(arguments.values_of(kConfig.rows)[kConfig.file], arguments.flags,
                       default_state_folder());
}

}  // namespace tagd
