#include "formats/video/ffmpeg_container.h"
#include "formats/video/video_writer.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include <algorithm>
#include <array>
#include <cerrno>

#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kTicksPerSecond = 10'000;  ///< MPEG-4 Part 2 allows no more than 65,535.
constexpr int kBufferBytes = 64 << 10;
constexpr int kFramesBetweenKeys = 30;
constexpr int kMpeg4Quantizer = 3;

void check(int status) {
  if (status < 0) throw Error("cannot write the video: " + explain_ffmpeg_error(status));
}

/// The bytes are const from FFmpeg 7 on.
int write_to_file(void* file, auto* bytes, int count) {
  const std::size_t written = std::fwrite(bytes, 1, count, static_cast<std::FILE*>(file));
  return std::cmp_equal(written, count) ? count : AVERROR(errno);
}

std::int64_t seek_in_file(void* file, std::int64_t offset, int whence) {
  if (whence == AVSEEK_SIZE) return AVERROR(ENOSYS);
  auto* stream = static_cast<std::FILE*>(file);
  return fseeko(stream, offset, whence) == 0 ? ftello(stream) : AVERROR(errno);
}

class Mp4Writer : public VideoWriter {
 public:
  Mp4Writer(std::FILE* file, FrameSize size) {
    keep_ffmpeg_quiet();
    open_encoder(size);
    auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(kBufferBytes)));
    output_.reset(allocated(
        avio_alloc_context(buffer, kBufferBytes, 1, file, nullptr, write_to_file, seek_in_file)));
    AVFormatContext* container = nullptr;
    check(avformat_alloc_output_context2(&container, nullptr, "mp4", nullptr));
    container_.reset(container);
    container->pb = output_.get();
    stream_ = allocated(avformat_new_stream(container, nullptr));
    stream_->time_base = encoder_->time_base;
    check(avcodec_parameters_from_context(stream_->codecpar, encoder_.get()));
    check(avformat_write_header(container, nullptr));
  }

  void write(const std::uint8_t* rgb, FrameSize size, std::chrono::microseconds time) override {
    scaler_.reset(allocated(sws_getCachedContext(
        scaler_.release(), size.width, size.height, AV_PIX_FMT_RGB24, frame_->width, frame_->height,
        encoder_->pix_fmt, SWS_BILINEAR, nullptr, nullptr, nullptr)));
    check(av_frame_make_writable(frame_.get()));
    // It reads four planes, whatever the format.
    const std::array<const std::uint8_t*, 4> planes = {rgb};
    const std::array<int, 4> strides = {3 * size.width};
    check(sws_scale(scaler_.get(), planes.data(), strides.data(), 0, size.height, frame_->data,
                    frame_->linesize));
    const std::int64_t ticks = time * kTicksPerSecond / std::chrono::seconds(1);
    frame_->pts = std::max(ticks, frame_->pts + 1);
    encode(frame_.get());
  }

  void finish() override {
    encode(nullptr);
    check(av_write_trailer(container_.get()));
  }

 private:
  void open_encoder(FrameSize size) {
    const AVCodec* codec = avcodec_find_encoder_by_name("libx264");
    if (codec == nullptr) codec = avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    if (codec == nullptr) throw Error("this FFmpeg can write neither H.264 nor MPEG-4");
    encoder_.reset(allocated(avcodec_alloc_context3(codec)));
    frame_->width = encoder_->width = size.width + size.width % 2;
    frame_->height = encoder_->height = size.height + size.height % 2;
    frame_->format = encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
    frame_->pts = -1;
    encoder_->time_base = {1, kTicksPerSecond};
    encoder_->framerate = {kFramesBetweenKeys, 1};  // A guess, or x264 would take the time base.
    encoder_->gop_size = kFramesBetweenKeys;
    encoder_->max_b_frames = 0;
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (codec->id == AV_CODEC_ID_H264) {
      check(av_opt_set(encoder_->priv_data, "preset", "veryfast", 0));
    } else {
      encoder_->flags |= AV_CODEC_FLAG_QSCALE;
      frame_->quality = encoder_->global_quality = FF_QP2LAMBDA * kMpeg4Quantizer;
    }
    check(avcodec_open2(encoder_.get(), codec, nullptr));
    check(av_frame_get_buffer(frame_.get(), 0));
  }

  /// Null drains the encoder.
  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(encoder_.get(), frame));
    while (true) {
      const int status = avcodec_receive_packet(encoder_.get(), packet_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      // Only the last frame's counts. Without one, players leave that frame out.
      packet_->duration = kTicksPerSecond / kFramesBetweenKeys;
      av_packet_rescale_ts(packet_.get(), encoder_->time_base, stream_->time_base);
      check(av_interleaved_write_frame(container_.get(), packet_.get()));
    }
  }

  std::unique_ptr<AVCodecContext, FfmpegFree<avcodec_free_context>> encoder_;
  std::unique_ptr<AVIOContext, FreeFfmpegIo> output_;
  std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> container_{nullptr,
                                                                          avformat_free_context};
  AVStream* stream_ = nullptr;
  std::unique_ptr<SwsContext, void (*)(SwsContext*)> scaler_{nullptr, sws_freeContext};
  const std::unique_ptr<AVFrame, FfmpegFree<av_frame_free>> frame_{allocated(av_frame_alloc())};
  const std::unique_ptr<AVPacket, FfmpegFree<av_packet_free>> packet_{allocated(av_packet_alloc())};
};

}  // namespace

std::unique_ptr<VideoWriter> open_mp4_writer(std::FILE* file, FrameSize size) {
  return std::make_unique<Mp4Writer>(file, size);
}

}  // namespace tagd
