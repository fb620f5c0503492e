#include "formats/wpilib/data_log_writer.h"

#include <utility>

#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

constexpr std::uint16_t kVersion = 0x0100;
constexpr std::uint32_t kControlEntry = 0;
constexpr std::uint8_t kStartEntry = 0;

/// A record's first byte gives the widths of its entry, its size and its time, each less one.
constexpr std::uint8_t kWidths = (4 - 1) | (4 - 1) << 2 | (8 - 1) << 4;

}  // namespace

DataLogWriter::DataLogWriter(std::string_view creator) {
  bytes_.raw("WPILOG").number<std::uint16_t>(kVersion).sized(creator);
  for (const auto& [type, fields] : kWpilibSchemas)
    append(std::string("/.schema/") + type, "structschema", 0, fields);
}

void DataLogWriter::append(const std::string& name, std::string_view type, std::int64_t time_us,
                           std::string_view value) {
  const auto [entry, is_new] = entries_.try_emplace(name, entries_.size() + 1);
  if (is_new) {
    ByteWriter start;
    start.number<std::uint8_t>(kStartEntry).number<std::uint32_t>(entry->second);
    append_record(kControlEntry, time_us, start.sized(name).sized(type).sized("").take());
  }
  append_record(entry->second, time_us, value);
}

std::string DataLogWriter::take() { return std::exchange(bytes_, {}).take(); }

void DataLogWriter::append_record(std::uint32_t entry, std::int64_t time_us,
                                  std::string_view payload) {
  bytes_.number<std::uint8_t>(kWidths).number<std::uint32_t>(entry);
  bytes_.number<std::uint32_t>(payload.size()).number<std::int64_t>(time_us).raw(payload);
}

}  // namespace tagd
