// Reviews a recording. Any other input stands for the messages of two frames, between zero bytes.

#include "base/document/json_writer.h"
#include "base/owned_file.h"
#include "service/review/export/export.h"
#include "service/review/overview.h"
#include "service/review/parsed_frame.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

void review_file(std::string_view bytes) {
  static TempFolder folder;
  const std::vector<std::filesystem::path> inputs = {folder.write("match.mcap", bytes)};
  TimelineReader reader{Timeline(inputs)};
  Overview overview(reader.timeline());
  const OwnedFile sink(std::fopen("/dev/null", "w"));
  const std::array exports = {csv_export(sink.get()), wpilog_export(sink.get())};
  while (const std::optional<TimedResult> frame = reader.next()) {
    if (const McapMap* attachments = reader.take_new_attachments())
      overview.add_setup(frame->position_us, RecordedSetup::of(*attachments));
    overview.add(*frame);
    overview.catch_up(reader);
    for (const auto& file : exports) accepts([&] { file->add(*frame, reader.file()); });
  }
  JsonWriter json;
  json.open('{');
  overview.write_summary(json);
  overview.write_plots(json, {0, overview.timeline().length_us(), 10});

  ResultReader file(inputs[0]);
  file.next();
  file.seek(std::ssize(bytes) / 2);
  file.next();
}

void review_messages(std::string_view rest) {
  Marks marks;
  TimedResult frame;
  for (frame.position_us = 0; frame.position_us < 20'000; frame.position_us += 10'000) {
    frame.json = take_part(rest);
    frame.inputs_json = take_part(rest);
    frame.robot = parse_robot_state(take_part(rest));
    if (const std::optional<Glance> glance = glance_at(frame.json)) marks.add(frame, *glance);
  }
  frame.transforms = rest;
  std::ignore = ParsedFrame(frame, 0);
}

}  // namespace

void fuzz(std::string_view input) {
  input.starts_with("\211MCAP") ? review_file(input) : review_messages(input);
}

}  // namespace tagd
