#pragma once

#include <filesystem>
#include <optional>

#include "formats/file_format.h"
#include "formats/pixels.h"

namespace tagd {

/// Nothing if the file, which is open at that path, is a video or a recording. Throws InputError,
/// without the path.
std::optional<Pixels> read_if_image(InputFile& file, const std::filesystem::path& path,
                                    PixelPool& pool);

/// On the heap. Throws InputError, which starts with the path.
Pixels read_image(const std::filesystem::path& path);

}  // namespace tagd
