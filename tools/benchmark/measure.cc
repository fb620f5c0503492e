// Takes the measurements that tools/benchmark/run.py sums up. Each goes to standard output as a
// line of frame number, contender, quantity and value, with tabs between.
//
//   measure render FOLDER                        writes the project's own frames
//   measure card                                 the GPU's name and copy rates
//   measure latency REPEATS CONTENDERS FRAME...  contenders take turns on each frame
//   measure raw REPEATS CONTENDER FRAME...       as each kind of raw sensor would send them
//   measure stages REPEATS CONTENDER FRAME...
//   measure cameras COUNT CONTENDER FRAME...     a thread and a detector for each camera
//   measure memory COUNT CONTENDER FRAME         the mean over that many detectors
//   measure few MULTIPROCESSORS latency ...      on only that many of the GPU's

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>
#include <map>
#include <sstream>

#include "base/input_file.h"
#include "detect/cpu/cpu_search.h"
#include "detect/plan.h"
#include "formats/image/image_file.h"
#include "kernels/cuda_search.h"
#include "tests/support/raw_sensor.h"
#include "tools/benchmark/contender.h"
#include "tools/benchmark/gpu_facts.h"
#include "tools/benchmark/own_frames.h"

namespace tagd::benchmark {
namespace {

using Clock = std::chrono::steady_clock;
using Frames = std::vector<Input>;

void put(std::size_t frame, std::string_view contender, std::string_view quantity,
         const auto& value) {
  std::cout << frame << '\t' << contender << '\t' << quantity << '\t' << value << '\n';
}

double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double percentile(std::vector<double>& values, std::size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() * percent + 99) / 100 - 1];
}

void measure_latency(int repeats, const std::string& names, const Frames& frames) {
  std::istringstream list(names);
  std::map<std::string, Contender> contenders;
  for (std::string name; std::getline(list, name, ',');) contenders[name] = make_contender(name);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    for (const auto& [name, detect] : contenders) {
      const Outcome first = detect(frames[i]);
      put(i, name, "tags", first.tags);
      put(i, name, "buffers_grew", first.buffers_grew);
      for (int warm_up = 0; warm_up < repeats / 20; ++warm_up) detect(frames[i]);
      std::vector<double> times_ms(repeats);
      std::vector<double> decodings_ms(repeats);
      for (int repeat = 0; repeat < repeats; ++repeat) {
        const auto start = Clock::now();
        decodings_ms[repeat] = detect(frames[i]).decode_ms;
        times_ms[repeat] = ms_since(start);
      }
      put(i, name, "pixels", frames[i].pixels.bytes().size());
      put(i, name, "decode_ms", percentile(decodings_ms, 50));
      put(i, name, "median_ms", percentile(times_ms, 50));
      put(i, name, "p99_ms", percentile(times_ms, 99));
    }
  }
}

void measure_raw(int repeats, const std::string& name, const Frames& frames) {
  using enum PixelFormat;
  const std::map<std::string, RawSensor> sensors = {{"grey", {}},
                                                    {"y10", {kGray16, 10}},
                                                    {"y10p", {kPacked10, 10}},
                                                    {"bayer8", {kGray8, 8, Bayer::kRggb}},
                                                    {"bayer10", {kGray16, 10, Bayer::kRggb, true}},
                                                    {"bayer12", {kGray16, 12, Bayer::kRggb}},
                                                    {"bayer10p", {kPacked10, 10, Bayer::kRggb}},
                                                    {"bayer12p", {kPacked12, 12, Bayer::kRggb}}};
  Detector detector(parse_contender(name));
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Pixels& gray = frames[i].pixels;
    const GrayImage scene = {
        gray.view.width, gray.view.height, {gray.bytes().begin(), gray.bytes().end()}};
    for (const auto& [format, sensor] : sensors) {
      const std::string bytes = sensor.frame_of(scene);
      const FrameMemory memory = detector.allocate_frame(bytes.size());
      std::ranges::copy(bytes, memory.get());
      FrameView frame = sensor.view_of(bytes, scene.width, scene.height);
      frame.data = memory.get();
      put(i, format, "tags", detector.detect(frame).detections.size());
      std::vector<double> times_ms(repeats);
      for (double& time_ms : times_ms) {
        const auto start = Clock::now();
        detector.detect(frame);
        time_ms = ms_since(start);
      }
      put(i, format, "median_ms", percentile(times_ms, 50));
    }
  }
}

void measure_stages(int repeats, const std::string& name, const Frames& frames) {
  const DetectorOptions options = parse_contender(name);
  const SearchPlan plan = make_plan(options);
  const auto search = options.backend == Backend::kCuda ? make_cuda_search(plan, options.gpu_wait)
                                                        : make_cpu_search(plan, options.threads);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    std::vector<StageTime> stages;
    std::map<std::string_view, std::vector<double>> times_ms;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      stages = search->time_stages(frames[i].pixels.view);
      for (const auto [stage, ms] : stages) times_ms[stage].push_back(ms);
    }
    for (const auto [stage, ms] : stages) put(i, name, stage, percentile(times_ms[stage], 50));
  }
}

void measure_cameras(int cameras, const std::string& name, const Frames& frames) {
  constexpr double kDurationMs = 2000;
  std::vector<Contender> detectors;
  for (int camera = 0; camera < cameras; ++camera)
    detectors.emplace_back(make_contender(name))(frames[0]);
  const auto start = Clock::now();
  std::vector<std::future<int>> counts;
  for (const Contender& detect : detectors) {
    counts.push_back(std::async(std::launch::async, [&, first = counts.size()] {
      int done = 0;
      for (; ms_since(start) < kDurationMs; ++done) detect(frames[(first + done) % frames.size()]);
      return done;
    }));
  }
  int total = 0;
  for (std::future<int>& count : counts) total += count.get();
  put(0, name, "frames_per_s", 1000 * total / ms_since(start));
}

void measure_memory(int count, const std::string& name, const Frames& frames) {
  const auto used_bytes = [&] {
#if TAGD_CUDA
    if (name.starts_with("cuda")) return -static_cast<double>(free_gpu_bytes());
#endif
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  // The first detector also brings the context and the kernels.
  std::vector<Contender> detectors;
  detectors.emplace_back(make_contender(name))(frames[0]);
  const double before = used_bytes();
  for (int i = 0; i < count; ++i) detectors.emplace_back(make_contender(name))(frames[0]);
  put(0, name, "bytes", (used_bytes() - before) / count);
}

void measure_card() {
  put(0, "card", "name", probe_gpu());
#if TAGD_CUDA
  put(0, "card", "upload_bytes_per_s", upload_bytes_per_s());
  put(0, "card", "copy_bytes_per_s", copy_bytes_per_s());
#endif
}

void run(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "render") return write_own_frames(words[1]);
  if (words.size() == 1 && words[0] == "card") return measure_card();
#if TAGD_CUDA
  if (words.size() > 2 && words[0] == "few") {
    keep_to_multiprocessors(std::stoi(words[1]));
    return run({words.begin() + 2, words.end()});
  }
#endif
  const std::map<std::string, void (*)(int, const std::string&, const Frames&)> commands = {
      {"latency", measure_latency},
      {"raw", measure_raw},
      {"stages", measure_stages},
      {"cameras", measure_cameras},
      {"memory", measure_memory}};
  if (words.size() < 4 || !commands.contains(words[0]) || std::stoi(words[1]) < 1) {
    throw InputError("wrong arguments; run tools/benchmark/run.py, or see the head of measure.cc");
  }
  const bool on_gpu = words[2].find("cuda") != std::string::npos;
  PixelPool pool(on_gpu ? allocate_pinned : allocate_on_heap);
  Frames frames;
  for (const std::string& path : std::span(words).subspan(3)) {
    const Pixels image = read_image(path);
    if (image.view.format != PixelFormat::kGray8) throw InputError(path + " is not of 8 bits");
    InputFile file(path);
    frames.push_back(
        {pool.take(image.view.width, image.view.height), file.peek(0, file.size_bytes())});
    std::ranges::copy(image.bytes(), frames.back().pixels.bytes().begin());
  }
  commands.at(words[0])(std::stoi(words[1]), words[2], frames);
}

}  // namespace
}  // namespace tagd::benchmark

int main(int argc, char** argv) {
  try {
    tagd::benchmark::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
