#include "bindings/python/frames.h"

namespace tagd::python {
namespace {

using Array = nb::ndarray<nb::ro>;

[[noreturn]] void refuse_type(nb::handle frame) {
  const nb::object kind = nb::getattr(frame, "dtype", frame.type().attr("__name__"));
  throw nb::type_error(
      nb::str("a frame must be an array of uint8 or uint16, or a JPEG's bytes, and not {}")
          .format(kind)
          .c_str());
}

/// Through DLPack, unless it has the host's own protocol for buffers.
nb::object exported(nb::handle frame, bool& is_on_gpu) {
  if (PyObject_CheckBuffer(frame.ptr()) != 0 && !nb::hasattr(frame, "__cuda_array_interface__"))
    return nb::borrow(frame);
  if (!nb::hasattr(frame, "__dlpack_device__")) refuse_type(frame);
  const nb::object device = frame.attr("__dlpack_device__")();
  const int kind = nb::cast<int>(nb::int_(device[0]));
  if (kind == nb::device::cpu::value || kind == nb::device::cuda_host::value)
    return nb::borrow(frame);
  is_on_gpu = kind == nb::device::cuda::value || kind == nb::device::cuda_managed::value;
  if (!is_on_gpu || nb::cast<int>(device[1]) != 0)
    throw InputError("the frame is on another device than the host or the first CUDA GPU");
  constexpr int kLegacyDefaultStream = 1;
  return frame.attr("__dlpack__")(nb::arg("stream") = kLegacyDefaultStream);
}

PixelFormat format_of(const Array& array, bool is_rgb) {
  const std::size_t channels = array.ndim() == 2 ? 1 : array.ndim() == 3 ? array.shape(2) : 0;
  if (channels == 1) return array.itemsize() == 1 ? PixelFormat::kGray8 : PixelFormat::kGray16;
  if (channels == 3 && array.itemsize() == 1) return is_rgb ? PixelFormat::kRgb : PixelFormat::kBgr;
  if (channels == 4 && array.itemsize() == 1)
    return is_rgb ? PixelFormat::kRgba : PixelFormat::kBgra;
  std::string shape;
  for (std::size_t axis = 0; axis < array.ndim(); ++axis)
    shape += (axis == 0 ? "" : ", ") + std::to_string(array.shape(axis));
  throw InputError("the frame has the shape (" + shape +
                   "), but must have (height, width), or 8 bits and (height, width, 3 or 4)");
}

bool has_plain_rows(const Array& array) {
  const auto channels = static_cast<std::int64_t>(array.ndim() == 3 ? array.shape(2) : 1);
  return (channels == 1 || array.stride(2) == 1) && array.stride(1) == channels &&
         array.stride(0) >= channels * static_cast<std::int64_t>(array.shape(1));
}

}  // namespace

ArrayFrame::ArrayFrame(nb::handle array, bool is_rgb, int bit_depth) {
  if (!nb::try_cast(exported(array, is_on_gpu_), array_, false) ||
      (array_.dtype() != nb::dtype<std::uint8_t>() &&
       array_.dtype() != nb::dtype<std::uint16_t>())) {
    refuse_type(array);
  }
  const PixelFormat format = format_of(array_, is_rgb);
  check_frame_size(array_.shape_ptr()[1], array_.shape_ptr()[0]);
  if (!has_plain_rows(array_)) {
    if (is_on_gpu_)
      throw InputError("on the GPU, a frame's pixels must lie side by side; make it contiguous");
    array_ = nb::cast<Array>(nb::module_::import_("numpy").attr("ascontiguousarray")(array));
  }
  view_ = {.data = array_.data(),
           .width = static_cast<int>(array_.shape(1)),
           .height = static_cast<int>(array_.shape(0)),
           .stride_bytes = array_.stride(0) * array_.itemsize(),
           .format = format,
           .bit_depth = bit_depth};
}

}  // namespace tagd::python
