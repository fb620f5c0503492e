extern "C" {
#include <libavcodec/avcodec.h>
}

#include "base/clock.h"
#include "detect/jpeg/header.h"
#include "formats/video/ffmpeg_container.h"
#include "formats/video/ffmpeg_luma.h"
#include "formats/video/video_reader.h"

namespace tagd {
namespace {

using Codec = std::unique_ptr<AVCodecContext, FfmpegFree<avcodec_free_context>>;
using Picture = std::unique_ptr<AVFrame, FfmpegFree<av_frame_free>>;

/// Pictures that build on a damaged one may show tags of an earlier time, so they are left out
/// until a key frame. A stream that has none heals by itself within this many.
constexpr std::int64_t kMaxFramesLeftOut = 300;

enum class Care : std::uint8_t {
  kQuick,  ///< A thread for each frame. It cannot tell which frames are damaged, and adds a delay.
  kCareful,  ///< It stops at any damage. With a thread for each frame, FFmpeg would abort there.
};

Codec open_codec(const FfmpegContainer& container, Care care) {
  const AVStream& stream = container.stream();
  const std::string name = avcodec_get_name(stream.codecpar->codec_id);
  const AVCodec* decoder = avcodec_find_decoder(stream.codecpar->codec_id);
  if (decoder == nullptr)
    throw InputError("this machine's FFmpeg has no decoder for its codec, " + name);
  Codec codec(allocated(avcodec_alloc_context3(decoder)));
  codec->thread_count = 0;  // As many as suit the machine.
  if (care == Care::kCareful) codec->thread_type = FF_THREAD_SLICE;
  codec->max_pixels = squared<std::int64_t>(kMaxFrameSidePx);
  codec->pkt_timebase = stream.time_base;
  codec->err_recognition = AV_EF_CRCCHECK | (care == Care::kCareful ? AV_EF_EXPLODE : 0);
  int error = avcodec_parameters_to_context(codec.get(), stream.codecpar);
  if (error >= 0) error = avcodec_open2(codec.get(), decoder, nullptr);
  if (error < 0) throw InputError("cannot decode its " + name + ": " + explain_ffmpeg_error(error));
  return codec;
}

class FfmpegVideo : public VideoReader {
 public:
  template <typename... Input>
  FfmpegVideo(Care care, PixelPool& pool, Input&&... input)
      : container_(std::forward<Input>(input)...),
        codec_(open_codec(container_, care)),
        pool_(pool) {}

  std::optional<VideoFrame> next() override {
    if (after_loss_) return std::exchange(after_loss_, std::nullopt);
    std::optional<VideoFrame> frame = next_sound_frame();
    const bool is_only_late = frame && !has_begun_ && container_.may_start_anywhere();
    has_begun_ = true;
    const std::int64_t lost = std::exchange(lost_frames_, 0);
    if (lost > 0 && !is_only_late) {
      after_loss_ = std::move(frame);
      return VideoFrame{.pixels = {}, .time = {}, .lost_frames = lost};
    }
    if (!frame) container_.check_end();
    return frame;
  }

  [[nodiscard]] double progress() const override { return container_.progress(); }

 private:
  /// It counts those that it passes over.
  std::optional<VideoFrame> next_sound_frame() {
    while (true) {
      int status = avcodec_receive_frame(codec_.get(), picture_.get());
      if (status == AVERROR(EAGAIN)) {
        const AVPacket* packet = container_.next();
        if (container_.take_damage()) lost_frames_ = std::max<std::int64_t>(lost_frames_, 1);
        if (packet != nullptr && is_whole_jpeg(*packet))
          return VideoFrame{{}, time_of(packet->pts), {packet->data, packet->data + packet->size}};
        // Pictures come out later than errors, so only a reset parts the damaged from the sound.
        if (has_failed_ && packet != nullptr && (packet->flags & AV_PKT_FLAG_KEY) != 0)
          after_reset_ = std::exchange(packet, nullptr);
        status = avcodec_send_packet(codec_.get(), packet);
        if (status == 0) continue;
      }
      if (status == AVERROR_EOF && after_reset_ != nullptr) {
        avcodec_flush_buffers(codec_.get());
        has_failed_ = false;
        status = avcodec_send_packet(codec_.get(), std::exchange(after_reset_, nullptr));
        if (status == 0) continue;
      }
      if (status == AVERROR_EOF) return std::nullopt;
      if (status == AVERROR(ENOMEM))
        throw InputError(out_of_memory_for(codec_->width, codec_->height));
      const std::int64_t stamp = picture_->pts != AV_NOPTS_VALUE && container_.stamps_pictures()
                                     ? picture_->pts
                                     : picture_->best_effort_timestamp;
      if (status == 0 && is_picture_sound())
        return VideoFrame{luma_.copy(*picture_, pool_), time_of(stamp)};

      has_failed_ = has_failed_ || status != 0;
      if (++lost_frames_ >= kMaxFramesLeftOut) has_failed_ = false;
    }
  }

  [[nodiscard]] bool is_picture_sound() const {
    return !has_failed_ && picture_->decode_error_flags == 0 &&
           (picture_->flags & AV_FRAME_FLAG_CORRUPT) == 0 &&
           (lost_frames_ == 0 || lost_frames_ >= kMaxFramesLeftOut ||
            picture_->pict_type == AV_PICTURE_TYPE_I);
  }

  /// An interlaced video has a JPEG for each field, and is left to FFmpeg, as rare kinds are.
  [[nodiscard]] bool is_whole_jpeg(const AVPacket& packet) const try {
    if (codec_->codec_id != AV_CODEC_ID_MJPEG) return false;
    const int stated_height = container_.stream().codecpar->height;
    const auto header = jpeg::parse_header({packet.data, static_cast<std::size_t>(packet.size)});
    return stated_height == 0 || header.height == stated_height;
  } catch (const InputError&) {
    return false;
  }

  /// A frame without a stamp, or with one that does not go forward, follows at the usual rate.
  std::chrono::nanoseconds time_of(std::int64_t stamp) {
    constexpr double kMaxTimeMs = 1e12;
    const AVStream& stream = container_.stream();
    const double stamp_ms = 1e3 * av_q2d(stream.time_base) * static_cast<double>(stamp);
    // Without a container, only the coded pictures can tell.
    const AVRational stated =
        stream.avg_frame_rate.num > 0 ? stream.avg_frame_rate : codec_->framerate;
    const double rate = stated.num > 0 && stated.den > 0 ? av_q2d(stated) : kDefaultFramesPerSecond;
    const double lost_ms = has_begun_ || !container_.may_start_anywhere()
                               ? 1e3 * static_cast<double>(lost_frames_) / rate
                               : 0;
    const double usual_ms = (time_ms_ ? *time_ms_ + 1e3 / rate : 0) + lost_ms;
    // Times count from the first frame or, if that is lost, from the container's zero.
    if (stamp != AV_NOPTS_VALUE && !start_ms_)
      start_ms_ = !time_ms_ && lost_ms > 0 ? 0 : stamp_ms - usual_ms;
    const bool is_usable = stamp != AV_NOPTS_VALUE && stamp_ms - *start_ms_ > time_ms_.value_or(0);
    time_ms_ = std::min(is_usable ? stamp_ms - *start_ms_ : usual_ms, kMaxTimeMs);
    return from_ms(*time_ms_);
  }

  FfmpegContainer container_;
  const Codec codec_;
  const Picture picture_{allocated(av_frame_alloc())};
  PixelPool& pool_;
  LumaCopier luma_;
  bool has_begun_ = false;
  bool has_failed_ = false;
  const AVPacket* after_reset_ = nullptr;
  std::int64_t lost_frames_ = 0;  ///< Since the last sound one.
  std::optional<VideoFrame> after_loss_;
  std::optional<double> start_ms_;
  std::optional<double> time_ms_;
};

/// Reads quickly until the first sign of damage, and then once more from the start, with care.
class VideoFile : public VideoReader {
 public:
  VideoFile(std::filesystem::path path, PixelPool& pool) : path_(std::move(path)), pool_(pool) {
    video_.emplace(care_, pool_, InputFile(path_), path_);
  }

  std::optional<VideoFrame> next() override {
    std::optional<VideoFrame> frame = video_->next();
    const bool is_loss = frame && frame->lost_frames > 0;
    if (care_ == Care::kQuick && (is_loss || ffmpeg_complaints() != complaints_before_)) {
      care_ = Care::kCareful;
      frame = video_.emplace(care_, pool_, InputFile(path_), path_).next();
    }
    while (frame && frame->lost_frames == 0 && frame->time <= last_time_) frame = video_->next();
    if (frame && frame->lost_frames == 0) last_time_ = frame->time;
    return frame;
  }

  [[nodiscard]] double progress() const override { return video_->progress(); }

 private:
  const std::filesystem::path path_;
  PixelPool& pool_;
  const std::int64_t complaints_before_ = ffmpeg_complaints();
  Care care_ = Care::kQuick;
  std::optional<FfmpegVideo> video_;
  std::optional<std::chrono::nanoseconds> last_time_;
};

}  // namespace

std::unique_ptr<VideoReader> open_ffmpeg_video(const std::filesystem::path& path, PixelPool& pool) {
  return std::make_unique<VideoFile>(path, pool);
}

std::unique_ptr<VideoReader> open_piped_video(InputPipe pipe, PixelPool& pool) {
  return std::make_unique<FfmpegVideo>(Care::kCareful, pool, std::move(pipe));
}

}  // namespace tagd
