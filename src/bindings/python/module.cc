// tagd._core, which the package's Python files wrap. tagd/_core.pyi describes it.

#include <omp.h>
#include <pthread.h>

#include "bindings/python/frames.h"
#include "bindings/python/parts.h"
#include "detect/families/family_table.h"
#include "detect/libapriltag_terms.h"
#include "draw/annotate.h"
#include "formats/layout/frc_fields.h"
#include "tagd/calibration.h"
#include "tagd/family_file.h"

namespace tagd::python {
namespace {

using namespace nb::literals;

nb::object pixels_of(void* bytes, std::initializer_list<std::size_t> shape) {
  return nb::ndarray<nb::numpy, std::uint8_t>(bytes, shape).cast(nb::rv_policy::copy);
}

void warn_of(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    nb::module_::import_("warnings").attr("warn")(warning);
}

nb::object draw(nb::handle array, nb::handle detections, bool is_rgb, nb::handle lens,
                const std::vector<std::optional<double>>& sizes_m) {
  if (nb::isinstance<nb::bytes>(array)) throw nb::type_error("to draw on a JPEG, decode it first");
  const ArrayFrame frame(array, is_rgb, 16);
  if (frame.is_on_gpu()) throw InputError("only a frame on the host can be drawn on");
  RgbImage picture = annotate(frame.view(), detections_from(detections));
  for (std::size_t i = 0; i < sizes_m.size(); ++i) {
    const nb::object pose = detections[i].attr("pose");
    if (pose.is_none() || !sizes_m[i]) continue;
    draw_axes(picture, lens_for_frame(lens_from(lens), picture.width, picture.height),
              pose_from(pose), *sizes_m[i]);
  }
  for (Rgb& pixel : picture.pixels) {
    if (!is_rgb) std::swap(pixel[0], pixel[2]);
  }
  return pixels_of(picture.pixels.data(),
                   {picture.pixels.size() / picture.width, picture.row(0).size(), 3});
}

void add_errors(nb::module_& module) {
  const nb::exception<Error> error(module, "Error");
  const nb::exception<InputError> input(module, "InputError",
                                        nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  const nb::exception<GpuError> gpu(module, "GpuError",
                                    nb::make_tuple(error, nb::handle(PyExc_RuntimeError)));
  error.attr("__doc__") = "The base of tagd's own exceptions.";
  input.attr("__doc__") = "An option, a frame or a file was refused.";
  gpu.attr("__doc__") = "There is no usable GPU, or it has failed.";
}

void add_files(nb::module_& module) {
  module.def(
      "read_calibration",
      [](const std::string& path, std::string_view camera) {
        const Calibration calibration = read_calibration(path, camera);
        warn_of(calibration.warnings);
        return to_python(calibration.lens);
      },
      "path"_a, "camera"_a);
  module.def(
      "read_layout",
      [](const std::string& path, const std::optional<std::string>& bundle) {
        if (frc_fields().contains(path)) return to_python(frc_fields().at(path));
        const Layout layout = bundle ? read_bundle(path, *bundle).layout : read_layout(path);
        warn_of(layout.warnings);
        return to_python(layout);
      },
      "path"_a, "bundle"_a.none());
  module.def(
      "define_family",
      [](const nb::bytes& text, std::string_view usual_name) {
        return family_name(parse_family_file({text.c_str(), text.size()}, usual_name));
      },
      "text"_a, "usual_name"_a);
}

void add_functions(nb::module_& module) {
  module.def(
      "families",
      [] {
        nb::list names;
        for (const Family family : known_families()) names.append(family_name(family));
        return names;
      },
      "The names of all families that are built in, or have been read.");
  module.def(
      "tag_cells",
      [](std::string_view name, int id) {
        const std::size_t side = family_table(parse_family(name)).total_cells;
        return pixels_of(tag_bitmap(parse_family(name), id).data(), {side, side});
      },
      "family"_a, "id"_a);
  module.def(
      "homography_of",
      [](const PosedDetection& tag) {
        return array_of(LibapriltagPlace(tag).homography.data(), {3, 3});
      },
      "tag"_a);
  module.def("draw", draw, "array"_a.none(), "detections"_a, "is_rgb"_a, "lens"_a.none(),
             "sizes_m"_a);
}

}  // namespace
}  // namespace tagd::python

NB_MODULE(_core, module) {
  using namespace tagd::python;
  module.attr("version") = TAGD_VERSION;
  // A forked child would wait for ever for OpenMP's threads, which it does not inherit.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_hard); }, nullptr, nullptr);
  add_errors(module);
  add_search(module);
  add_solvers(module);
  add_files(module);
  add_functions(module);
}
