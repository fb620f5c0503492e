#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <mutex>
#include <vector>

#include "formats/image/image_readers.h"
#include "formats/raw_pixels.h"

// OpenCV misreads a TIFF that has a plane for each colour, and ignores transparency. It gets all
// other kinds.

namespace tagd {
namespace {

constexpr std::size_t kMaxTileOverhangPx = 4096;  ///< Or a tiny file could claim much memory.
constexpr int kMaxChannels = 4;
constexpr const char* kDamaged = "cannot decode the image: it is truncated or damaged";

class Tiff {
 public:
  explicit Tiff(const std::filesystem::path& path) {
    static std::once_flag silenced;
    std::call_once(silenced, [] {
      TIFFSetErrorHandler(nullptr);
      TIFFSetWarningHandler(nullptr);
    });
    file_.reset(TIFFOpen(path.c_str(), "rm"));  // Not mapped, since the file may shrink.
    if (!file_) throw InputError(kDamaged);
    std::uint16_t count = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetFieldDefaulted(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
    alpha_kind_ = count > 0 ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    channels_ = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int model = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    colors_ = model == PHOTOMETRIC_RGB ? 3 : model == PHOTOMETRIC_MINISBLACK ? 1 : 0;
    is_planar_ = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  }

  [[nodiscard]] bool is_beyond_opencv() const {
    return colors_ > 0 && channels_ >= colors_ + (has_alpha() ? 1 : 0) && channels_ > 1 &&
           channels_ <= kMaxChannels && (bits_ == 8 || bits_ == 16) &&
           field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
           (is_planar_ || has_alpha());
  }

  Pixels read(PixelPool& pool) {
    Pixels pixels = pool.take(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                              field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                              bits_ == 16 ? PixelFormat::kGray16 : PixelFormat::kGray8);
    const std::size_t width = pixels.view.width;
    const std::size_t height = pixels.view.height;
    const std::size_t block_width = is_tiled() ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::size_t block_height =
        field<std::uint32_t>(is_tiled() ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    if (block_width == 0 || block_height == 0) throw InputError(kDamaged);
    if (block_width > width + kMaxTileOverhangPx)
      throw InputError("a tile is over 4096 pixels wider than the image");
    for (std::size_t top = 0; top < height; top += block_height) {
      for (std::size_t left = 0; left < width; left += block_width) {
        const std::size_t rows = std::min(block_height, height - top);
        read_block(left, top, rows * block_width);
        for (std::size_t y = 0; y < rows; ++y) {
          for (std::size_t x = 0; x < std::min(block_width, width - left); ++x) {
            const std::uint16_t level = level_over_white(y * block_width + x);
            std::memcpy(&pixels.bytes()[((top + y) * width + left + x) * sample_bytes()], &level,
                        sample_bytes());
          }
        }
      }
    }
    if (bits_ == 16) fit_bit_depth(pixels);
    return pixels;
  }

 private:
  template <typename Number>
  [[nodiscard]] Number field(std::uint32_t tag) const {
    Number value = 0;
    TIFFGetFieldDefaulted(file_.get(), tag, &value);
    return value;
  }

  [[nodiscard]] bool has_alpha() const { return alpha_kind_ != EXTRASAMPLE_UNSPECIFIED; }
  [[nodiscard]] bool is_tiled() const { return TIFFIsTiled(file_.get()) != 0; }
  [[nodiscard]] std::size_t sample_bytes() const { return bits_ / 8; }

  /// The tile or the strip at that place, of every plane.
  void read_block(std::uint32_t left, std::uint32_t top, std::size_t pixel_count) {
    TIFF* file = file_.get();
    const std::uint64_t size_bytes = pixel_count * sample_bytes() * (is_planar_ ? 1 : channels_);
    const int planes = is_planar_ ? channels_ : 1;
    for (int plane = 0; plane < planes; ++plane) {
      std::vector<std::uint8_t>& block = blocks_.at(plane);
      block.resize(size_bytes);
      const tmsize_t count =
          is_tiled() ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane),
                                           block.data(), std::ssize(block))
                     : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), block.data(),
                                            std::ssize(block));
      if (count != std::ssize(block)) throw InputError(kDamaged);
    }
  }

  [[nodiscard]] double sample(std::size_t pixel, int channel) const {
    const std::size_t index = is_planar_ ? pixel : pixel * channels_ + channel;
    std::uint16_t value = 0;
    std::memcpy(&value, &blocks_[is_planar_ ? channel : 0][index * sample_bytes()], sample_bytes());
    return value;
  }

  [[nodiscard]] std::uint16_t level_over_white(std::size_t pixel) const {
    const double white = (1 << bits_) - 1;
    const double luma = colors_ == 1 ? sample(pixel, 0)
                                     : 0.299 * sample(pixel, 0) + 0.587 * sample(pixel, 1) +
                                           0.114 * sample(pixel, 2);
    const double cover = has_alpha() ? sample(pixel, colors_) / white : 1;
    const double ink = alpha_kind_ == EXTRASAMPLE_ASSOCALPHA ? luma : luma * cover;
    return std::lround(std::min(ink + white * (1 - cover), white));
  }

  std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
  int alpha_kind_ = 0;
  int channels_ = 0;
  int colors_ = 0;  ///< 0 for a model other than grey and RGB.
  int bits_ = 0;
  bool is_planar_ = false;
  std::array<std::vector<std::uint8_t>, kMaxChannels> blocks_;
};

}  // namespace

Pixels read_tiff(const std::filesystem::path& path, PixelPool& pool) {
  Tiff tiff(path);
  return tiff.is_beyond_opencv() ? tiff.read(pool) : read_opencv_image(path, pool);
}

}  // namespace tagd
