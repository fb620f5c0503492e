#include "base/guarded.h"
#include "bindings/python/frames.h"
#include "bindings/python/parts.h"
#include "tagd/detector.h"

namespace tagd::python {
namespace {

using namespace nb::literals;

template <std::size_t kRows, std::size_t kColumns>
using Matrix = std::array<std::array<double, kColumns>, kRows>;

/// `names` are those of the enumerators, in order.
template <typename Enum>
Enum choice(nb::handle options, const char* key, std::initializer_list<std::string_view> names) {
  const auto name = field<std::string>(options, key);
  const auto* found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  std::string problem = std::string(key) + " is '" + name + "', but must be one of";
  for (const std::string_view known : names) problem.append(" ").append(known);
  throw InputError(problem);
}

DetectorOptions options_from(nb::handle given, const std::vector<std::string>& families) {
  DetectorOptions options = {
      .backend = choice<Backend>(given, "backend", {"auto", "cuda", "cpu"}),
      .mode = choice<Mode>(given, "mode", {"best", "fast", "far"}),
      .decimate = field<std::optional<int>>(given, "decimate"),
      .families = {},
      .max_hamming = field<std::optional<int>>(given, "max_hamming"),
      .threads = field<int>(given, "threads"),
      .gpu_wait = choice<GpuWait>(given, "gpu_wait", {"sleep", "spin", "auto"}),
      .ids = field<std::vector<int>>(given, "ids"),
      .inverted = field<bool>(given, "inverted"),
      .mirrored = field<bool>(given, "mirrored")};
  for (const std::string& name : families) options.families.push_back(parse_family(name));
  if (!given.attr("calibration").is_none()) options.lens = lens_from(given.attr("calibration"));
  return options;
}

/// Threads that share one take turns.
class Search {
 public:
  Search(nb::handle options, const std::vector<std::string>& families)
      : detector_(Detector(options_from(options, families))),
        backend_(detector_.lock()->backend()),
        is_rgb_(choice<bool>(options, "color", {"bgr", "rgb"})),
        bit_depth_(field<int>(options, "bit_depth")) {}

  nb::tuple detect_jpeg(const nb::bytes& jpeg) {
    const std::span bytes(static_cast<const std::uint8_t*>(jpeg.data()), jpeg.size());
    return run([&](Detector& detector) { detector.submit_jpeg(bytes); });
  }

  nb::tuple detect(nb::handle array) {
    const ArrayFrame frame(array, is_rgb_, bit_depth_);
    if (frame.is_on_gpu() && backend_ == Backend::kCpu)
      throw InputError("the frame is on the GPU, but this detector searches on the CPU");
    return run([&](Detector& detector) {
      frame.is_on_gpu() ? detector.submit_after(nullptr, frame.view())
                        : detector.submit(frame.view());
    });
  }

  [[nodiscard]] const char* backend() const { return backend_ == Backend::kCuda ? "cuda" : "cpu"; }
  [[nodiscard]] std::string backend_note() const { return detector_.lock()->backend_note(); }

 private:
  /// The tags, the width and the height.
  nb::tuple run(const auto& submit) {
    const DetectionResult result = [&] {
      const nb::gil_scoped_release unlocked;
      const auto detector = detector_.lock();
      submit(*detector);
      return detector->collect();
    }();
    nb::list tags;
    for (const Detection& tag : result.detections) tags.append(PosedDetection{tag});
    return nb::make_tuple(tags, result.width, result.height);
  }

  Guarded<Detector> detector_;
  const Backend backend_;
  const bool is_rgb_;
  const int bit_depth_;
};

void construct(PosedDetection* made, std::string_view family, int id, const Matrix<4, 2>& corners,
               const std::optional<std::array<double, 2>>& center, int hamming, double margin,
               double corner_sigma_px, const std::optional<Matrix<8, 8>>& covariance, bool covered,
               bool cut_off, nb::object pose) {
  Detection tag = {.family = parse_family(family),
                   .id = id,
                   .hamming = hamming,
                   .margin = margin,
                   .corners = std::bit_cast<std::array<Point, 4>>(corners),
                   .corner_sigma_px = corner_sigma_px,
                   .covered = covered,
                   .cut_off = cut_off};
  for (const Point corner : tag.corners)
    tag.center = {tag.center.x + corner.x / 4, tag.center.y + corner.y / 4};
  if (center) tag.center = std::bit_cast<Point>(*center);
  if (covariance) tag.corner_covariance = std::bit_cast<std::array<double, 64>>(*covariance);
  new (made) PosedDetection{tag, std::move(pose)};
}

/// What `construct` takes.
nb::tuple arguments_of(const PosedDetection& tag) {
  const nb::object family =
      nb::module_::import_("tagd.files").attr("name_to_pickle")(family_name(tag.family));
  return nb::make_tuple(family, tag.id, std::bit_cast<Matrix<4, 2>>(tag.corners),
                        std::array{tag.center.x, tag.center.y}, tag.hamming, tag.margin,
                        tag.corner_sigma_px, std::bit_cast<Matrix<8, 8>>(tag.corner_covariance),
                        tag.covered, tag.cut_off, tag.pose);
}

void add_detection(nb::module_& module) {
  using Tag = PosedDetection;
  nb::class_<Tag>(module, "Detection",
                  "A tag in a frame. Its attributes are the keys of tagd's JSON.")
      .def("__init__", construct, "family"_a, "id"_a, "corners"_a, "center"_a = nb::none(),
           "hamming"_a = 0, "margin"_a = 0.0, "corner_sigma_px"_a = 0.0,
           "corner_covariance"_a = nb::none(), "covered"_a = false, "cut_off"_a = false,
           "pose"_a = nb::none())
      .def_prop_ro("family", [](const Tag& tag) { return family_name(tag.family); })
      .def_ro("id", &Tag::id)
      .def_ro("hamming", &Tag::hamming, "How many wrong bits were corrected.")
      .def_ro("margin", &Tag::margin,
              "Grey levels between the less clear colour and the threshold.")
      .def_prop_ro("center", [](const Tag& tag) { return array_of(&tag.center.x, {2}); })
      .def_prop_ro(
          "corners",
          [](const Tag& tag) {
            return array_of(&tag.corners[0].x, {4, 2});
          },
          "Bottom left, bottom right, top right and top left. Pixel centres are at whole numbers.")
      .def_ro("corner_sigma_px", &Tag::corner_sigma_px)
      .def_prop_ro("corner_covariance",
                   [](const Tag& tag) {
                     return array_of(tag.corner_covariance.data(), {8, 8});
                   })
      .def_ro("covered", &Tag::covered, "Part of it is hidden, so a corner may be wrong.")
      .def_ro("cut_off", &Tag::cut_off, "The frame's edge cuts it, so a corner may be wrong.")
      .def_ro("pose", &Tag::pose, "None unless its detector has a calibration and a tag size.")
      .def(
          "__eq__",
          [](const Tag& one, const Tag& other) {
            return arguments_of(one).equal(arguments_of(other));
          },
          nb::is_operator())
      .def("__reduce__",
           [](const Tag& tag) { return nb::make_tuple(nb::type<Tag>(), arguments_of(tag)); })
      .def("__repr__", [](const Tag& tag) {
        return nb::str("<Detection {}:{} at ({:.1f}, {:.1f})>")
            .format(family_name(tag.family), tag.id, tag.center.x, tag.center.y);
      });
}

}  // namespace

std::vector<Detection> detections_from(nb::handle detections) {
  std::vector<Detection> tags;
  for (const nb::handle tag : detections) {
    if (!nb::isinstance<PosedDetection>(tag))
      throw nb::type_error("each detection must be a tagd.Detection");
    tags.push_back(static_cast<const Detection&>(nb::cast<const PosedDetection&>(tag)));
  }
  return tags;
}

void add_search(nb::module_& module) {
  add_detection(module);
  nb::class_<Search>(module, "Search")
      .def(nb::init<nb::handle, const std::vector<std::string>&>(), "options"_a, "families"_a)
      .def("detect", &Search::detect, "array"_a.none())
      .def("detect_jpeg", &Search::detect_jpeg, "jpeg"_a)
      .def_prop_ro("backend", &Search::backend)
      .def_prop_ro("backend_note", &Search::backend_note);
}

}  // namespace tagd::python
