#include "bindings/apriltag/real_library.h"

#include <dlfcn.h>

#include <cstring>
#include <filesystem>

namespace tagd {
namespace {

/// Before 3.4.3. Since then, a matrix points to its numbers.
struct InlineMatrix {
  unsigned rows;
  unsigned columns;
  std::array<double, 9> numbers;
};

template <typename Function>
void look_up(Function& function, void* library, const char* name) {
  function = reinterpret_cast<Function>(dlsym(library, name));
}

}  // namespace

const RealLibrary& RealLibrary::get() {
  static const RealLibrary kLibrary;
  return kLibrary;
}

RealLibrary::RealLibrary() {
  // A plug-in, such as a module of Python, loads it out of the program's sight.
  void* library = dlopen("libapriltag.so.3", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) library = RTLD_NEXT;
  look_up(detect, library, "apriltag_detector_detect");
  look_up(add_family, library, "apriltag_detector_add_family_bits");
  look_up(destroy_detector, library, "apriltag_detector_destroy");
  look_up(destroy_detections, library, "apriltag_detections_destroy");
  look_up(create_matrix_, library, "matd_create_data");

  // Debian keeps the matrix functions in a second library, and in its older releases hides them.
  Dl_info home = {.dli_fname = "", .dli_fbase = {}, .dli_sname = {}, .dli_saddr = {}};
  dladdr(reinterpret_cast<void*>(detect), &home);
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::canonical(home.dli_fname, ignored);
  has_inline_matrices_ = file.filename().string().starts_with("libapriltag.so.3.") &&
                         strverscmp(file.filename().c_str(), "libapriltag.so.3.4.3") < 0;
  if (create_matrix_ != nullptr || has_inline_matrices_) return;
  if (void* second = dlopen((file.parent_path() / "libapriltag-utils.so.3").c_str(), RTLD_LAZY))
    look_up(create_matrix_, second, "matd_create_data");
}

bool RealLibrary::can_make_matrices() const {
  return create_matrix_ != nullptr || has_inline_matrices_;
}

abi::Matrix* RealLibrary::new_matrix(const std::array<double, 9>& by_rows) const {
  if (create_matrix_ != nullptr) return create_matrix_(3, 3, by_rows.data());
  return reinterpret_cast<abi::Matrix*>(new_in_c(InlineMatrix{3, 3, by_rows}));
}

}  // namespace tagd
