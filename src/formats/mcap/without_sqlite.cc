#include "formats/mcap/bag.h"

// Takes the place of sqlite_bag.cc under -DTAGD_SQLITE=OFF.

namespace tagd {

std::unique_ptr<Bag> open_sqlite_bag(const std::filesystem::path& /*path*/) {
  throw InputError(
      "this tagd was built without SQLite, which reads .db3 bags; install libsqlite3-dev and "
      "build with -DTAGD_SQLITE=ON");
}

}  // namespace tagd
