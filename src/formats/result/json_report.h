#pragma once

#include <string>
#include <string_view>

#include "base/document/json_writer.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// One JSON object, without a line end. Bytes of `source` that are not UTF-8 become U+FFFD.
std::string to_json(const FrameReport& report);

/// The same, but still open for more keys.
JsonWriter open_json(const FrameReport& report);

/// Reads back what to_json wrote. Of a tag in a pose, that is only its id and whether it was
/// dropped. Throws InputError.
FrameReport parse_report(std::string_view json);

}  // namespace tagd
