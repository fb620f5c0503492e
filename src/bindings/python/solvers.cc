#include "base/guarded.h"
#include "bindings/python/parts.h"

namespace tagd::python {
namespace {

using namespace nb::literals;

PoseOptions pose_options_from(nb::handle given) {
  const nb::object sigmas = given.attr("uncertainty");
  PoseOptions options = {
      .lens = lens_from(given.attr("calibration")),
      .tag_sizes = parse_tag_sizes(field<std::string>(given, "tag_size")),
      .layout = layout_from(given.attr("layout")),
      .uncertainty = {
          field<double>(sigmas, "lens_sigma_percent"), field<double>(sigmas, "lens_sigma_px"),
          field<double>(sigmas, "layout_sigma_m"), field<double>(sigmas, "layout_sigma_deg"),
          field<double>(sigmas, "bundle_sigma_m"), field<double>(sigmas, "bundle_sigma_deg")}};
  for (const auto [name, layout] : nb::dict(given.attr("bundles")))
    options.bundles.push_back({nb::str(name).c_str(), layout_from(layout)});
  return options;
}

class CameraSolver {
 public:
  explicit CameraSolver(nb::handle solver) : solver_(PoseSolver(pose_options_from(solver))) {}

  nb::object solve(nb::handle detections, int width, int height, const std::vector<int>& excluded) {
    const FramePoses poses = solve_plainly(detections_from(detections), width, height, excluded);
    const nb::object why_none = poses.camera ? nb::none() : nb::cast(explain(poses.camera_status));
    return make("FramePoses", to_python(poses.tags), to_python(poses.bundles),
                to_python(poses.camera), why_none, nb::cast(poses, nb::rv_policy::copy));
  }

  nb::list with_poses(nb::handle detections, int width, int height) {
    const std::vector<Detection> tags = detections_from(detections);
    const FramePoses poses = solve_plainly(tags, width, height, {});
    nb::list posed;
    for (std::size_t i = 0; i < tags.size(); ++i)
      posed.append(PosedDetection{tags[i], to_python(poses.tags[i])});
    return posed;
  }

  std::optional<double> tag_size_m(std::string_view family, int id) {
    return solver_.lock()->tag_size_m(parse_family(family), id);
  }

 private:
  FramePoses solve_plainly(std::span<const Detection> tags, int width, int height,
                           std::span<const int> excluded) {
    const nb::gil_scoped_release unlocked;
    return solver_.lock()->solve(tags, width, height, excluded);
  }

  Guarded<PoseSolver> solver_;
};

class Fuser {
 public:
  explicit Fuser(nb::handle given)
      : solver_(RobotSolver({field<bool>(given, "on_floor"), field<double>(given, "mount_sigma_m"),
                             field<double>(given, "mount_sigma_deg"),
                             field<double>(given, "heading_sigma_deg"),
                             field<double>(given, "max_frame_gap_ms")})) {}

  nb::object solve(const FramePoses& poses, const std::string& camera, nb::handle mount,
                   std::int64_t capture_ns, std::optional<double> heading_rad) {
    if (!std::isfinite(heading_rad.value_or(0))) throw InputError("heading_rad is not finite");
    RobotFrame frame = {camera, pose_from(mount), capture_ns};
    if (heading_rad) frame.heading = Heading{*heading_rad};
    return to_python([&] {
      const nb::gil_scoped_release unlocked;
      return solver_.lock()->solve(frame, poses);
    }());
  }

 private:
  Guarded<RobotSolver> solver_;
};

}  // namespace

void add_solvers(nb::module_& module) {
  const nb::class_<FramePoses> opaque(module, "CameraView");
  nb::class_<CameraSolver>(module, "CameraSolver")
      .def(nb::init<nb::handle>(), "solver"_a)
      .def("solve", &CameraSolver::solve, "detections"_a, "width"_a, "height"_a, "excluded"_a)
      .def("with_poses", &CameraSolver::with_poses, "detections"_a, "width"_a, "height"_a)
      .def("tag_size_m", &CameraSolver::tag_size_m, "family"_a, "id"_a);
  nb::class_<Fuser>(module, "Fuser")
      .def(nb::init<nb::handle>(), "solver"_a)
      .def("solve", &Fuser::solve, "view"_a, "camera"_a, "mount"_a, "capture_ns"_a,
           "heading_rad"_a.none());
}

}  // namespace tagd::python
