#include "formats/video/ffmpeg_container.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "formats/video/video_reader.h"

namespace tagd {
namespace {

using enum FileFormat;

constexpr int kPipeBufferBytes = 64 << 10;

/// That Matroska's reader has skipped a damaged stretch, it tells only to the log.
thread_local const void* last_to_complain = nullptr;

std::atomic<std::int64_t> complaints = 0;

void note_complaint(void* source, int level, const char* /*format*/, va_list /*values*/) {
  if (level > AV_LOG_ERROR) return;
  last_to_complain = source;
  ++complaints;
}

const char* demuxer_for(FileFormat format) {
  constexpr auto kDemuxers = std::to_array<std::pair<FileFormat, const char*>>({
      {kMp4, "mp4"},
      {kAvi, "avi"},
      {kMatroska, "matroska"},
      {kNut, "nut"},
      {kH264, "h264"},
      {kHevc, "hevc"},
      {kTransportStream, "mpegts"},
      // Files of these have readers of their own.
      {kY4m, "yuv4mpegpipe"},
      {kJpeg, "mjpeg"},
      {kPng, "png_pipe"},
      {kPgm, "pgm_pipe"},
      {kWebp, "webp_pipe"},
  });
  for (const auto& [known, demuxer] : kDemuxers) {
    if (known == format) return demuxer;
  }
  throw InputError("this format cannot come through a pipe; save it as a file");
}

const char* demuxer_for_pipe(FileFormat format, std::string_view start) {
  if (start.starts_with("BM")) return "bmp_pipe";
  return start.starts_with("P6") ? "ppm_pipe" : demuxer_for(format);
}

FileFormat format_of(InputPipe& pipe) {
  const std::string_view start = pipe.peek_start(kFormatSignatureBytes);
  if (start.empty()) throw InputError("nothing came through the pipe");
  try {
    return detect_format(start);
  } catch (const InputError& error) {
    throw InputError(error.what() + std::string("; with ffmpeg, give -f yuv4mpegpipe"));
  }
}

int read_from_pipe(void* pipe, std::uint8_t* bytes, int size) try {
  const std::size_t count = static_cast<InputPipe*>(pipe)->read_some(
      {reinterpret_cast<char*>(bytes), static_cast<std::size_t>(size)});
  return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
} catch (const InputError&) {
  return AVERROR(EIO);
}

}  // namespace

std::int64_t ffmpeg_complaints() { return complaints; }

std::string explain_ffmpeg_error(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text = {};
  return av_make_error_string(text.data(), text.size(), error);
}

FfmpegContainer::FfmpegContainer(const InputFile& file, const std::filesystem::path& path)
    : format_(detect_format(file)),
      size_bytes_(file.size_bytes()),
      is_truncated_(is_container_truncated(file, format_)) {
  open("file:" + path.string(), demuxer_for(format_));
}

FfmpegContainer::FfmpegContainer(InputPipe pipe)
    : pipe_(std::move(pipe)), format_(format_of(*pipe_)) {
  const char* demuxer = demuxer_for_pipe(format_, pipe_->peek_start(kFormatSignatureBytes));
  auto* buffer = static_cast<std::uint8_t*>(allocated(av_malloc(kPipeBufferBytes)));
  input_.reset(allocated(
      avio_alloc_context(buffer, kPipeBufferBytes, 0, &*pipe_, read_from_pipe, nullptr, nullptr)));
  open("", demuxer);
}

void FfmpegContainer::open(const std::string& address, const char* demuxer) {
  keep_ffmpeg_quiet();
  AVFormatContext* context = allocated(avformat_alloc_context());
  context->pb = input_.get();
  last_to_complain = nullptr;
  // This makes AVI's reader go by the index, and so not pass over a damaged frame unnoticed.
  if (!pipe_) context->flags |= AVFMT_FLAG_SORT_DTS;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  const bool is_still = format_ == kJpeg || std::string_view(demuxer).ends_with("_pipe");
  if (is_still) av_dict_set_int(&options, "framerate", kDefaultFramesPerSecond, 0);
  // Or the readers of images would ask a pipe for its size. Their parsers join the pieces.
  av_dict_set_int(&options, "frame_size", kPipeBufferBytes / 16, 0);
  const int error =
      avformat_open_input(&context, address.c_str(), av_find_input_format(demuxer), &options);
  av_dict_free(&options);
  if (error < 0 && is_truncated_) throw InputError(kTruncated);
  if (error < 0) throw InputError("the video is damaged: " + explain_ffmpeg_error(error));
  context_.reset(context);
  is_damaged_ = format_ == kMatroska && !is_truncated_ && last_to_complain == context;
  choose_stream();
}

/// The first that is not a cover picture. The others are not even read.
void FfmpegContainer::choose_stream() {
  for (AVStream* stream : std::span(context_->streams, context_->nb_streams)) {
    const bool is_video = stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
                          (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    if (is_video && stream_ == nullptr) stream_ = stream;
    if (stream != stream_) stream->discard = AVDISCARD_ALL;
  }
  if (stream_ == nullptr) throw InputError(is_truncated_ ? kTruncated : "the file has no video");
  if (stream_->codecpar->width != 0)
    check_frame_size(stream_->codecpar->width, stream_->codecpar->height);
}

const AVPacket* FfmpegContainer::next() {
  while (true) {
    av_packet_unref(packet_.get());
    last_to_complain = nullptr;
    status_ = av_read_frame(context_.get(), packet_.get());
    // FFmpeg 4 does not mark the packet of an AVI in which the file ends.
    const bool is_cut = is_truncated_ && packet_->pos + packet_->size >= size_bytes_;
    const bool is_corrupt = is_cut || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (!is_truncated_ && (is_corrupt || last_to_complain == context_.get())) is_damaged_ = true;
    if (pipe_ && format_ == kMp4 && read_bytes_ == 0 && (status_ < 0 || is_corrupt))
      throw InputError("an MP4 with its index at the end cannot be piped, so reading stops");
    if (status_ < 0) return nullptr;
    read_bytes_ = std::max(read_bytes_, packet_->pos + packet_->size);
    if (packet_->stream_index == stream_->index && packet_->size > 0 && !is_corrupt)
      return packet_.get();
  }
}

void FfmpegContainer::check_end() const {
  if (is_truncated_ || (format_ == kY4m && avio_tell(context_->pb) > read_bytes_))
    throw InputError(kTruncated);
  if (status_ != AVERROR_EOF)
    throw InputError("the video is damaged: " + explain_ffmpeg_error(status_));
}

bool FfmpegContainer::may_start_anywhere() const {
  return format_ == kH264 || format_ == kHevc || format_ == kTransportStream;
}

double FfmpegContainer::progress() const {
  if (pipe_) return 0;
  return std::min(static_cast<double>(read_bytes_) / static_cast<double>(size_bytes_), 1.0);
}

void FreeFfmpegIo::operator()(AVIOContext* io) const {
  av_free(io->buffer);
  avio_context_free(&io);
}

void keep_ffmpeg_quiet() {
  [[maybe_unused]] static const bool kIsListening = (av_log_set_callback(note_complaint), true);
}

}  // namespace tagd
