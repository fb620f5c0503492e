extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "detect/jpeg/header.h"
#include "formats/file_format.h"
#include "formats/video/ffmpeg_luma.h"
#include "formats/video/video_reader.h"

namespace tagd {
namespace {

template <auto kFree>
struct Free {
  void operator()(auto* object) const { kFree(&object); }
};

using Container = std::unique_ptr<AVFormatContext, Free<avformat_close_input>>;
using Codec = std::unique_ptr<AVCodecContext, Free<avcodec_free_context>>;
using Packet = std::unique_ptr<AVPacket, Free<av_packet_free>>;
using Picture = std::unique_ptr<AVFrame, Free<av_frame_free>>;

template <typename Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

std::string explain(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text = {};
  return av_make_error_string(text.data(), text.size(), error);
}

const char* demuxer_for(FileFormat format) {
  if (format == FileFormat::kMp4) return "mp4";
  if (format == FileFormat::kAvi) return "avi";
  if (format == FileFormat::kH264) return "h264";
  if (format == FileFormat::kHevc) return "hevc";
  return format == FileFormat::kTransportStream ? "mpegts" : "matroska";
}

/// FFmpeg is told the format and the protocol, so that it guesses neither from the name.
Container open_container(const std::filesystem::path& path, FileFormat format, bool is_truncated) {
  av_log_set_level(AV_LOG_QUIET);
  AVFormatContext* container = nullptr;
  const int error = avformat_open_input(&container, ("file:" + path.string()).c_str(),
                                        av_find_input_format(demuxer_for(format)), nullptr);
  if (error < 0)
    throw InputError(is_truncated ? kTruncated : "the video is damaged: " + explain(error));
  return Container(container);
}

/// The first that is not a cover picture. The others are not even read.
const AVStream& choose_stream(const AVFormatContext& container, bool is_truncated) {
  const AVStream* chosen = nullptr;
  for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
    const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                          (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    if (is_video && chosen == nullptr) chosen = stream;
    if (stream != chosen) stream->discard = AVDISCARD_ALL;
  }
  if (chosen == nullptr) throw InputError(is_truncated ? kTruncated : "the file has no video");
  if (chosen->codecpar->width != 0)
    check_frame_size(chosen->codecpar->width, chosen->codecpar->height);
  return *chosen;
}

Codec open_codec(const AVStream& stream) {
  const std::string name = avcodec_get_name(stream.codecpar->codec_id);
  const AVCodec* decoder = avcodec_find_decoder(stream.codecpar->codec_id);
  if (decoder == nullptr)
    throw InputError("this machine's FFmpeg has no decoder for its codec, " + name);
  Codec codec(allocated(avcodec_alloc_context3(decoder)));
  codec->thread_count = 0;  // As many as suit the machine.
  codec->max_pixels = squared<std::int64_t>(kMaxFrameSidePx);
  codec->pkt_timebase = stream.time_base;
  int error = avcodec_parameters_to_context(codec.get(), stream.codecpar);
  if (error >= 0) error = avcodec_open2(codec.get(), decoder, nullptr);
  if (error < 0) throw InputError("cannot decode its " + name + ": " + explain(error));
  return codec;
}

class FfmpegVideo : public VideoReader {
 public:
  FfmpegVideo(const InputFile& file, const std::filesystem::path& path, PixelPool& pool)
      : size_bytes_(file.size_bytes()),
        // FFmpeg takes most cuts for the end of the video.
        is_truncated_(is_container_truncated(file, detect_format(file))),
        container_(open_container(path, detect_format(file), is_truncated_)),
        stream_(choose_stream(*container_, is_truncated_)),
        codec_(open_codec(stream_)),
        pool_(pool) {}

  std::optional<VideoFrame> next() override {
    while (true) {
      int status = avcodec_receive_frame(codec_.get(), picture_.get());
      if (status == AVERROR(EAGAIN)) {
        const bool has_packet = read_packet();
        if (has_packet && is_whole_jpeg())
          return VideoFrame{
              {}, time_of(packet_->pts), {packet_->data, packet_->data + packet_->size}};
        status = avcodec_send_packet(codec_.get(), has_packet ? packet_.get() : nullptr);
        if (status == 0) continue;
      }
      if (status == AVERROR_EOF) return end();
      if (status < 0 || picture_->decode_error_flags != 0) return VideoFrame{{}, {}, {}, true};
      return VideoFrame{luma_.copy(*picture_, pool_), time_of(picture_->best_effort_timestamp)};
    }
  }

  [[nodiscard]] double progress() const override {
    return std::min(static_cast<double>(read_bytes_) / static_cast<double>(size_bytes_), 1.0);
  }

 private:
  /// False at the end. A packet that the file's cut goes through is left out.
  bool read_packet() {
    do {
      av_packet_unref(packet_.get());
      read_status_ = av_read_frame(container_.get(), packet_.get());
    } while (read_status_ >= 0 && (packet_->stream_index != stream_.index || packet_->size == 0 ||
                                   (is_truncated_ && (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0)));
    read_bytes_ = std::max(read_bytes_, packet_->pos + packet_->size);
    return read_status_ >= 0;
  }

  /// An interlaced video has a JPEG for each field, and is left to FFmpeg, as rare kinds are.
  [[nodiscard]] bool is_whole_jpeg() const try {
    return codec_->codec_id == AV_CODEC_ID_MJPEG &&
           jpeg::parse_header({packet_->data, static_cast<std::size_t>(packet_->size)}).height ==
               stream_.codecpar->height;
  } catch (const InputError&) {
    return false;
  }

  [[nodiscard]] std::nullopt_t end() const {
    if (is_truncated_) throw InputError(kTruncated);
    if (read_status_ != AVERROR_EOF)
      throw InputError("the video is damaged: " + explain(read_status_));
    return std::nullopt;
  }

  /// A frame without a stamp, or with one that does not go forward, follows at the usual rate.
  std::chrono::nanoseconds time_of(std::int64_t stamp) {
    constexpr double kMaxTimeMs = 1e12;
    const double stamp_ms = 1e3 * av_q2d(stream_.time_base) * static_cast<double>(stamp);
    // Without a container, only the coded pictures can tell.
    const AVRational stated =
        stream_.avg_frame_rate.num > 0 ? stream_.avg_frame_rate : codec_->framerate;
    const double rate = stated.num > 0 && stated.den > 0 ? av_q2d(stated) : kDefaultFramesPerSecond;
    const double usual_ms = time_ms_ ? *time_ms_ + 1e3 / rate : 0;
    if (stamp != AV_NOPTS_VALUE && !start_ms_) start_ms_ = stamp_ms - usual_ms;
    const bool is_usable = stamp != AV_NOPTS_VALUE && time_ms_ && stamp_ms - *start_ms_ > *time_ms_;
    time_ms_ = std::min(is_usable ? stamp_ms - *start_ms_ : usual_ms, kMaxTimeMs);
    return from_ms(*time_ms_);
  }

  const std::int64_t size_bytes_;
  const bool is_truncated_;
  const Container container_;
  const AVStream& stream_;
  const Codec codec_;
  const Packet packet_{allocated(av_packet_alloc())};
  const Picture picture_{allocated(av_frame_alloc())};
  PixelPool& pool_;
  LumaCopier luma_;
  int read_status_ = 0;
  std::int64_t read_bytes_ = 0;
  std::optional<double> start_ms_;
  std::optional<double> time_ms_;
};

}  // namespace

std::unique_ptr<VideoReader> open_ffmpeg_video(const InputFile& file,
                                               const std::filesystem::path& path, PixelPool& pool) {
  return std::make_unique<FfmpegVideo>(file, path, pool);
}

}  // namespace tagd
