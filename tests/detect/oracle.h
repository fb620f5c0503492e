#pragma once

#include <vector>

#include "detect/backend/trace.h"
#include "draw/image.h"

// The stages written the slow and obvious way, a pixel at a time.
namespace tagd::oracle {

using BlobImage = Image<int>;

GrayImage shrink(const GrayImage& frame, int scale);

GrayImage filter(const GrayImage& pixels, ViewFilter kind);

/// In the levels of PixelColor.
GrayImage threshold(const GrayImage& pixels, ViewContrast contrast);

/// By flood fill, from 1; unknown pixels are 0.
BlobImage label(const GrayImage& colors);

/// The clusters that pass the filter, with their points in order by std::sort.
std::vector<OutlineTrace> outlines(const GrayImage& colors, const BlobImage& blobs, int view);

}  // namespace tagd::oracle
