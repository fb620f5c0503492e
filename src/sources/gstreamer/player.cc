// tagd-gst plays one GStreamer pipeline, and hands its frames to the tagd that started it.

#include <gst/app/gstappsink.h>
#include <gst/gst.h>
#include <gst/video/video.h>
#include <sys/prctl.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/system/child_process.h"
#include "sources/gstreamer/player_message.h"

namespace tagd {
namespace {

/// How soon it notices a failure, or that tagd has closed the pipe.
constexpr std::chrono::milliseconds kMaxWait{20};

template <auto kRelease>
struct Release {
  void operator()(auto* object) const { kRelease(object); }
};
template <typename Object, auto kRelease = gst_object_unref>
using Owned = std::unique_ptr<Object, Release<kRelease>>;
using Sample = Owned<GstSample, gst_sample_unref>;

void stop_and_release(GstElement* pipeline) {
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}

constexpr const char* kAcceptedCaps =
    "video/x-raw,format={GRAY8,GRAY16_LE,NV12,I420,YV12,Y42B,Y444,YUY2,UYVY,BGR,RGB};image/jpeg";

/// Of the first plane.
PixelFormat pixel_format(GstVideoFormat format) {
  if (format == GST_VIDEO_FORMAT_GRAY16_LE) return PixelFormat::kGray16;
  if (format == GST_VIDEO_FORMAT_YUY2) return PixelFormat::kYuyv;
  if (format == GST_VIDEO_FORMAT_UYVY) return PixelFormat::kUyvy;
  if (format == GST_VIDEO_FORMAT_BGR) return PixelFormat::kBgr;
  return format == GST_VIDEO_FORMAT_RGB ? PixelFormat::kRgb : PixelFormat::kGray8;
}

[[noreturn]] void throw_error(const std::string& context, GError* error) {
  const Owned<GError, g_error_free> owned(error);
  throw Error(context + ": " + error->message);
}

Owned<GstElement> find_app_sink(GstElement* pipeline) {
  if (!GST_IS_PIPELINE(pipeline)) return {};
  for (const GList* child = GST_BIN_CHILDREN(pipeline); child != nullptr; child = child->next) {
    if (GST_IS_APP_SINK(child->data))
      return Owned<GstElement>(GST_ELEMENT(gst_object_ref(child->data)));
  }
  return {};
}

/// False if tagd has closed the pipe.
bool send(PlayerMessage message, std::span<const std::uint8_t> body) {
  message.size_bytes = body.size();
  return write_to_parent({reinterpret_cast<const std::uint8_t*>(&message), sizeof message}) &&
         write_to_parent(body);
}

/// A sample whose bytes can be read.
class MappedSample {
 public:
  explicit MappedSample(Sample sample) : sample_(std::move(sample)) {
    if (gst_buffer_map(buffer(), &map_, GST_MAP_READ) == FALSE) {
      throw Error("the pipeline's frames are not in ordinary memory");
    }
  }
  MappedSample(const MappedSample&) = delete;
  MappedSample& operator=(const MappedSample&) = delete;
  ~MappedSample() { gst_buffer_unmap(buffer(), &map_); }

  /// Notes their layout and the frame rate in the message.
  std::span<const std::uint8_t> first_plane(PlayerMessage& message) const {
    const auto name_format = [&](std::string_view name) {
      name.copy(message.format_name.data(), message.format_name.size() - 1);
    };
    const GstCaps* caps = gst_sample_get_caps(sample_.get());
    const GstStructure* fields = gst_caps_get_structure(caps, 0);
    int frames = 0;
    int seconds = 0;
    if (gst_structure_get_fraction(fields, "framerate", &frames, &seconds) != FALSE && frames > 0)
      message.frame_time = from_ms(1e3 * seconds / frames);

    std::span<const std::uint8_t> bytes(map_.data, map_.size);
    if (gst_structure_has_name(fields, "image/jpeg") != FALSE) {
      name_format("JPEG");
      message.layout.compression = Compression::kJpeg;
      return bytes;
    }
    GstVideoInfo info;
    if (gst_video_info_from_caps(&info, caps) == FALSE) throw Error("its format is unknown");
    name_format(info.finfo->name);
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer());
    message.layout = {
        .bytes = {},
        .width = info.width,
        .height = info.height,
        .stride_bytes = static_cast<std::size_t>(meta ? meta->stride[0] : info.stride[0]),
        .format = pixel_format(info.finfo->format)};
    bytes = bytes.subspan(std::min(meta ? meta->offset[0] : 0, bytes.size()));
    return bytes.first(std::min(bytes.size(), message.layout.stride_bytes * info.height));
  }

  [[nodiscard]] GstClockTime running_time() const {
    const GstSegment* segment = gst_sample_get_segment(sample_.get());
    if (segment->format != GST_FORMAT_TIME) return GST_CLOCK_TIME_NONE;  // As from filesrc.
    return gst_segment_to_running_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer()));
  }

 private:
  [[nodiscard]] GstBuffer* buffer() const { return gst_sample_get_buffer(sample_.get()); }

  Sample sample_;
  GstMapInfo map_ = {};
};

class Player {
 public:
  explicit Player(const std::string& description) {
    GError* error = nullptr;
    if (gst_init_check(nullptr, nullptr, &error) == FALSE) throw_error("no GStreamer", error);
    const bool has_sink = description.find("appsink") != std::string::npos;
    const std::string whole = description + (has_sink ? "" : " ! appsink sync=false");
    pipeline_.reset(
        gst_parse_launch_full(whole.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
    if (error != nullptr) {
      const bool refuses_ours = !has_sink && std::strstr(error->message, "appsink") != nullptr;
      throw_error(
          refuses_ours ? "the pipeline is wrong; leave its sink out" : "the pipeline is wrong",
          error);
    }
    gst_object_ref_sink(pipeline_.get());
    connect_sink();
    // GStreamer's system clock is CLOCK_MONOTONIC.
    const Owned<GstClock> clock(gst_system_clock_obtain());
    gst_pipeline_use_clock(GST_PIPELINE(pipeline_.get()), clock.get());
    if (gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
      check_bus();
      throw Error("the pipeline does not start");
    }
  }

  /// Sends the newest frame, if one comes soon. False if tagd has closed the pipe.
  bool send_next() {
    std::unique_lock lock(mutex_);
    const bool has_frame = arrived_.wait_for(lock, kMaxWait, [&] { return newest_ != nullptr; });
    PlayerMessage message = {.replaced = std::exchange(replaced_, 0)};
    Sample newest = std::move(newest_);
    lock.unlock();
    if (!has_frame) {
      check_bus();
      return is_parent_listening();
    }

    const MappedSample sample(std::move(newest));
    const GstClockTime running = sample.running_time();
    message.time = monotonic_now();
    message.is_stamped = GST_CLOCK_TIME_IS_VALID(running);
    if (message.is_stamped) {
      const std::chrono::nanoseconds stamp(gst_element_get_base_time(pipeline_.get()) + running);
      message.time = std::min(message.time, stamp);
    }
    const std::span<const std::uint8_t> bytes = sample.first_plane(message);
    if (!send(message, bytes)) return false;
    check_bus();
    return true;
  }

 private:
  void connect_sink() {
    const Owned<GstElement> sink = find_app_sink(pipeline_.get());
    if (!sink) throw Error("the pipeline must have a source, and end in an appsink or none");
    const Owned<GstCaps, gst_caps_unref> caps(gst_caps_from_string(kAcceptedCaps));
    gst_app_sink_set_caps(GST_APP_SINK(sink.get()), caps.get());
    GstAppSinkCallbacks callbacks = {};
    callbacks.new_sample = [](GstAppSink* from, gpointer self) {
      static_cast<Player*>(self)->receive(Sample(gst_app_sink_pull_sample(from)));
      return GST_FLOW_OK;
    };
    gst_app_sink_set_callbacks(GST_APP_SINK(sink.get()), &callbacks, this, nullptr);
  }

  /// Runs on GStreamer's thread. The sink could drop old samples itself, but would not count them.
  void receive(Sample sample) {
    const std::lock_guard lock(mutex_);
    if (newest_) ++replaced_;
    newest_ = std::move(sample);
    arrived_.notify_one();
  }

  /// Also discards the other messages, which would pile up.
  void check_bus() {
    const Owned<GstBus> bus(gst_element_get_bus(pipeline_.get()));
    const Owned<GstMessage, gst_message_unref> message(gst_bus_pop_filtered(
        bus.get(), static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_EOS)));
    if (!message) return;
    if (message->type == GST_MESSAGE_EOS) throw Error("the stream ended");
    GError* error = nullptr;
    gchar* details = nullptr;
    gst_message_parse_error(message.get(), &error, &details);
    const Owned<gchar, g_free> owned(details);
    const bool is_format = details != nullptr && std::strstr(details, "not-negotiated") != nullptr;
    throw_error(is_format ? "its formats do not match; end it with videoconvert, or on a Jetson "
                            "with nvvidconv"
                          : "the pipeline failed",
                error);
  }

  std::condition_variable arrived_;
  std::mutex mutex_;  ///< Guards the next two.
  Sample newest_;
  std::int64_t replaced_ = 0;
  Owned<GstElement, stop_and_release> pipeline_;  ///< Its threads end before what they write to.
};

}  // namespace

}  // namespace tagd

int main() {
  const char* description = std::getenv(tagd::kPipelineVariable);
  if (description == nullptr) {
    std::fputs("tagd starts this program for a GStreamer source. See 'tagd --help'.\n", stderr);
    return 2;
  }
  // A terminal and systemd signal every process, but it is for tagd to end this one, in its turn.
  for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) std::signal(number, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::optional<tagd::Player> player;  // It outlasts the report, since stopping may hang.
  try {
    player.emplace(description);
    while (player->send_next()) continue;
  } catch (const std::exception& error) {
    tagd::send({.is_failure = true}, tagd::as_bytes(error.what()));
    return 1;
  }
}
