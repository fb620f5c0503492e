#include "outputs/recording/recorder.h"

#include "base/clock.h"
#include "formats/recording/recording_names.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// More than the fields around a message or an attachment take, with its channel and its indexes.
constexpr std::size_t kFramingBytes = 512;

std::int64_t most_bytes_for(const FrameRecord& frame, bool with_attachments) {
  std::size_t total = 0;
  for (const RosMessage& message : frame.messages) {
    // A channel is declared before its first message, and again in the summary.
    std::size_t declared = message.topic.size() + message.definition.size();
    for (const auto& [key, value] : message.metadata) declared += key.size() + value.size();
    total += kFramingBytes + 2 * declared + message.cdr.size();
  }
  if (with_attachments) {
    for (const auto& [name, media_type, bytes] : *frame.attachments) {
      total += kFramingBytes + 2 * name.size() + bytes.size();
    }
  }
  return static_cast<std::int64_t>(total);
}

}  // namespace

Recorder::~Recorder() {
  try {
    if (file_) file_->finish();
  } catch (const Error&) {
    // It replays all the same, and the next start finishes it.
  }
}

void Recorder::write(const FrameRecord& frame) {
  if (monotonic_now() < next_try_) throw Error(failure_);
  try {
    append_making_room(frame);
  } catch (const Error& error) {
    abandon_file();
    failure_ = error.what();
    next_try_ = monotonic_now() + kSyncInterval;
    throw;
  }
}

void Recorder::append_making_room(const FrameRecord& frame) {
  while (true) {
    try {
      return append(frame);
    } catch (const DiskFull&) {
      abandon_file();
      if (!delete_a_recording(options_.folder, frame.match.has_value())) throw;
    }
  }
}

void Recorder::abandon_file() {
  std::error_code ignored;  // A full disk must not collect an empty file for each try.
  if (file_ && !file_has_frame_) std::filesystem::remove(path_, ignored);
  file_.reset();
}

void Recorder::append(const FrameRecord& frame) {
  if (file_ && file_->is_deleted()) file_.reset();
  const auto has_news = [&] { return frame.attachments && frame.attachments != attached_; };
  const std::int64_t room_bytes = options_.max_file_bytes - most_bytes_for(frame, has_news());
  if (file_ && (file_->size_bytes() > room_bytes || file_->summary_bytes() > kMaxSummaryBytes))
    finish_file();
  if (file_ && frame.match != match_) finish_file();
  if (!file_) start_file(frame.match);

  const std::uint64_t time_ns = std::max<std::int64_t>(frame.time.count(), 0);
  if (has_news()) {
    attached_ = frame.attachments;
    for (const Attachment& attachment : *attached_) file_->write_attachment(attachment, time_ns);
  }
  for (const auto& [topic, type, definition, data, metadata] : frame.messages) {
    const McapChannel channel = {topic, std::string(type), "cdr", metadata};
    file_->write_message({&channel, static_cast<std::uint32_t>(frame.number), time_ns, data},
                         definition);
  }
  file_->flush();
  file_has_frame_ = true;
  if (frame.ends_file) {
    finish_file();
  } else if (monotonic_now() >= next_sync_) {
    file_->sync();
    next_sync_ = monotonic_now() + kSyncInterval;
  }
}

void Recorder::finish_file() {
  file_->finish();
  file_->sync();
  file_.reset();
}

void Recorder::start_file(const std::optional<Match>& match) {
  lock_.emplace(options_.folder);  // Anew, since the folder too may have been deleted.
  path_ = make_room_for_recording(options_.folder, options_.keep_bytes(), options_.max_file_bytes,
                                  match);
  match_ = match;
  file_has_frame_ = false;
  attached_.reset();
  next_sync_ = {};  // A file whose header is lost would never again be known as tagd's.
  const char* version = options_.needs_version_2 ? kRecordingVersion2 : kRecordingVersion;
  file_.emplace(path_).write_metadata(
      kRecordingMetadata, {{kRecordingVersionKey, version}, {"tagd_version", TAGD_VERSION}});
}

}  // namespace tagd
