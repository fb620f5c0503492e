#include "sources/gstreamer/gst_camera.h"

#include <gst/app/gstappsink.h>
#include <gst/gst.h>
#include <gst/video/video.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "base/clock.h"

// OpenCV can play a pipeline too, but waits for ever on a silent one, and keeps the cause of a
// failure and the buffers' times to itself.

namespace tagd {
namespace {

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
  throw CameraError(context + ": " + error->message);
}

Owned<GstElement> find_app_sink(GstElement* pipeline) {
  if (!GST_IS_PIPELINE(pipeline)) return {};
  for (const GList* child = GST_BIN_CHILDREN(pipeline); child != nullptr; child = child->next) {
    if (GST_IS_APP_SINK(child->data))
      return Owned<GstElement>(GST_ELEMENT(gst_object_ref(child->data)));
  }
  return {};
}

/// A sample whose bytes can be read.
class MappedSample {
 public:
  explicit MappedSample(Sample sample) : sample_(std::move(sample)) {
    if (gst_buffer_map(buffer(), &map_, GST_MAP_READ) == FALSE) {
      throw CameraError("the pipeline's frames are not in ordinary memory");
    }
  }
  MappedSample(const MappedSample&) = delete;
  MappedSample& operator=(const MappedSample&) = delete;
  ~MappedSample() { gst_buffer_unmap(buffer(), &map_); }

  /// Notes the mode in `facts`.
  CameraImage image(CameraFacts& facts) const {
    const std::span<const std::uint8_t> bytes(map_.data, map_.size);
    const GstCaps* caps = gst_sample_get_caps(sample_.get());
    if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "image/jpeg") != FALSE) {
      facts.mode = "JPEG";
      return {.bytes = bytes, .compression = Compression::kJpeg};
    }
    GstVideoInfo info;
    if (gst_video_info_from_caps(&info, caps) == FALSE) throw CameraError("its format is unknown");
    facts.mode = std::string(info.finfo->name) + ' ' + std::to_string(info.width) + 'x' +
                 std::to_string(info.height);
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer());
    return {.bytes = bytes.subspan(std::min(meta ? meta->offset[0] : 0, bytes.size())),
            .width = info.width,
            .height = info.height,
            .stride_bytes = static_cast<std::size_t>(meta ? meta->stride[0] : info.stride[0]),
            .format = pixel_format(info.finfo->format)};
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

class GstCamera : public Source {
 public:
  GstCamera(const std::string& description, PixelPool& pool) : pool_(pool) {
    GError* error = nullptr;
    if (gst_init_check(nullptr, nullptr, &error) == FALSE) throw_error("no GStreamer", error);
    const bool has_sink = description.find("appsink") != std::string::npos;
    const std::string whole = description + (has_sink ? "" : " ! appsink sync=false");
    pipeline_.reset(
        gst_parse_launch_full(whole.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
    if (error != nullptr) throw_error("the pipeline is wrong", error);
    gst_object_ref_sink(pipeline_.get());
    connect_sink();
    // GStreamer's system clock is CLOCK_MONOTONIC.
    const Owned<GstClock> clock(gst_system_clock_obtain());
    gst_pipeline_use_clock(GST_PIPELINE(pipeline_.get()), clock.get());
    if (gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
      check_bus();
      throw CameraError("the pipeline does not start");
    }
  }

  std::optional<Frame> next() override {
    check_bus();
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_for(lock, kMaxWait, [&] { return newest_ != nullptr; })) return {};
    drops_.stale += std::exchange(replaced_, 0);
    Sample newest = std::move(newest_);
    lock.unlock();

    const MappedSample sample(std::move(newest));
    std::chrono::nanoseconds time = monotonic_now();
    if (const GstClockTime running = sample.running_time(); GST_CLOCK_TIME_IS_VALID(running)) {
      const std::chrono::nanoseconds stamp(gst_element_get_base_time(pipeline_.get()) + running);
      time = std::min(time, stamp);
    }
    return Frame{std::make_shared<FrameBuffer>(sample.image(facts_), pool_), time};
  }

 private:
  void connect_sink() {
    const Owned<GstElement> sink = find_app_sink(pipeline_.get());
    if (!sink) throw CameraError("the pipeline must have a source, and end in an appsink or none");
    const Owned<GstCaps, gst_caps_unref> caps(gst_caps_from_string(kAcceptedCaps));
    gst_app_sink_set_caps(GST_APP_SINK(sink.get()), caps.get());
    GstAppSinkCallbacks callbacks = {};
    callbacks.new_sample = [](GstAppSink* from, gpointer self) {
      static_cast<GstCamera*>(self)->receive(Sample(gst_app_sink_pull_sample(from)));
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
    if (message->type == GST_MESSAGE_EOS) throw CameraError("the stream ended");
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

  PixelPool& pool_;
  std::condition_variable arrived_;
  std::mutex mutex_;  ///< Guards the next two.
  Sample newest_;
  std::int64_t replaced_ = 0;
  Owned<GstElement, stop_and_release> pipeline_;  ///< Its threads end before what they write to.
};

}  // namespace

std::unique_ptr<Source> open_gst_camera(const std::string& description, PixelPool& pool) {
  return std::make_unique<GstCamera>(description, pool);
}

}  // namespace tagd
