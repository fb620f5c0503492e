#include "formats/video/ffmpeg_luma.h"

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "formats/raw_pixels.h"

namespace tagd {
namespace {

/// From pairs of grey and alpha.
Pixels over_white(const AVFrame& picture, PixelPool& pool) {
  Pixels pixels = pool.take(picture.width, picture.height);
  std::uint8_t* out = pixels.memory.get();
  for (std::ptrdiff_t y = 0; y < picture.height; ++y) {
    const std::uint8_t* in = picture.data[0] + y * picture.linesize[0];
    for (int x = 0; x < picture.width; ++x, in += 2)
      *out++ = 255 - ((255 - in[0]) * in[1] + 127) / 255;
  }
  return pixels;
}

}  // namespace

Pixels LumaCopier::copy(const AVFrame& picture, PixelPool& pool) {
  constexpr std::uint64_t kWithoutLuma =
      AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_FLOAT;
  const AVPixFmtDescriptor& format =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
  const AVComponentDescriptor& luma = format.comp[0];
  const bool is_deep = luma.depth > 8;
  if ((format.flags & (kWithoutLuma | AV_PIX_FMT_FLAG_ALPHA)) != 0 ||
      luma.step != (is_deep ? 2 : 1) || picture.linesize[0] <= 0) {
    return convert(picture, pool);
  }
  const std::size_t stride_bytes = picture.linesize[0];
  return copy_rows({.bytes = {picture.data[0], stride_bytes * picture.height},
                    .width = picture.width,
                    .height = picture.height,
                    .stride_bytes = stride_bytes,
                    .format = is_deep ? PixelFormat::kGray16 : PixelFormat::kGray8,
                    // Words that claim all 16 bits may hold a camera's 10 or 12.
                    .bit_depth = luma.depth == 16 ? 0 : luma.depth + luma.shift,
                    .is_big_endian = (format.flags & AV_PIX_FMT_FLAG_BE) != 0},
                   pool);
}

Pixels LumaCopier::convert(const AVFrame& picture, PixelPool& pool) {
  check_frame_size(picture.width, picture.height);
  const auto format = static_cast<AVPixelFormat>(picture.format);
  const bool has_alpha = (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
  const AVPixelFormat wanted = has_alpha ? AV_PIX_FMT_YA8 : AV_PIX_FMT_GRAY8;
  scaler_.reset(sws_getCachedContext(scaler_.release(), picture.width, picture.height, format,
                                     picture.width, picture.height, wanted, SWS_POINT, nullptr,
                                     nullptr, nullptr));
  // The scaler writes whole vectors, so it needs FFmpeg's own padding.
  const std::shared_ptr<AVFrame> gray(av_frame_alloc(),
                                      [](AVFrame* frame) { av_frame_free(&frame); });
  if (!gray) throw std::bad_alloc();
  gray->width = picture.width;
  gray->height = picture.height;
  gray->format = wanted;
  if (!scaler_ || av_frame_get_buffer(gray.get(), 0) < 0 ||
      sws_scale(scaler_.get(), picture.data, picture.linesize, 0, picture.height, gray->data,
                gray->linesize) < 0) {
    throw InputError("FFmpeg cannot make its pixels grey");
  }
  return has_alpha ? over_white(*gray, pool) : copy(*gray, pool);
}

void LumaCopier::Free::operator()(SwsContext* scaler) const { sws_freeContext(scaler); }

}  // namespace tagd
