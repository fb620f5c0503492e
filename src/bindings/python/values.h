#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "tagd/robot_solver.h"

// The library's values as the dataclasses of tagd/values.py, and back. All need the GIL.

namespace tagd::python {

namespace nb = nanobind;

/// A detection is made for each tag of each frame, so it is no dataclass, and makes its arrays only
/// when they are asked for.
struct PosedDetection : Detection {
  nb::object pose = nb::none();
};

template <typename Value>
Value field(nb::handle object, const char* name) {
  const nb::object given = object.attr(name);  // It may throw, which try_cast must not.
  Value value;
  if (nb::try_cast(given, value)) return value;
  throw nb::type_error(nb::str("{} cannot be {!r}").format(name, given).c_str());
}

/// A copy.
nb::object array_of(const double* numbers, std::initializer_list<std::size_t> shape);

nb::object to_python(const Lens& lens);
nb::object to_python(const Pose& pose);
nb::object to_python(const Layout& layout);
nb::object to_python(const TagPose& pose);
nb::object to_python(const BundlePose& bundle);
nb::object to_python(const LayoutPose& pose);
nb::object to_python(const RobotPose& pose);

template <typename Value>
nb::object to_python(const std::optional<Value>& value) {
  return value ? to_python(*value) : nb::none();
}

template <typename Value>
nb::list to_python(const std::vector<Value>& values) {
  nb::list list;
  for (const Value& value : values) list.append(to_python(value));
  return list;
}

/// An instance of the dataclass of that name, from its fields in their order.
nb::object make(const char* dataclass, const auto&... fields) {
  return nb::module_::import_("tagd.values").attr(dataclass)(fields...);
}

Lens lens_from(nb::handle lens);
Pose pose_from(nb::handle pose);
Layout layout_from(nb::handle layout);

}  // namespace tagd::python
