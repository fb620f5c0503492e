// WPILib's data log: a header, and then records of an entry's number, a time and a payload.

#include <algorithm>
#include <functional>
#include <map>

#include "base/bytes.h"
#include "formats/odometry/odometry_file.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxEntryBytes = 64 << 10;  ///< Larger ones are passed over.
constexpr std::size_t kMaxEntries = 4096;
constexpr std::size_t kMaxEntriesNamed = 8;
constexpr std::size_t kPoseBytes = 3 * sizeof(double);

struct Entry {
  std::string name;
  bool is_struct;  ///< A Pose2d, or else a list of numbers.
};

using TakePose = std::function<void(const Entry&, const OdometryRows::Row&)>;

std::uint64_t read_integer(InputFile& file, std::size_t count_bytes) {
  std::uint64_t value = 0;
  file.read({reinterpret_cast<std::uint8_t*>(&value), count_bytes});
  return value;
}

/// Entry 0 starts and finishes the others, whose numbers may then be used again.
void take_control_record(ByteReader fields, std::map<std::uint64_t, Entry>& entries) {
  constexpr std::uint8_t kStart = 0;
  if (fields.rest().empty() || fields.number<std::uint8_t>() != kStart) return;
  const auto number = fields.number<std::uint32_t>();
  const std::string_view name = fields.sized();
  const std::string_view type = fields.sized();
  entries.erase(number);
  if ((type == "struct:Pose2d" || type == "double[]") && entries.size() < kMaxEntries)
    entries[number] = {std::string(name), type != "double[]"};
}

/// A robot's log ends where the power did, so a cut is no error.
void for_each_pose(InputFile& file, const TakePose& take) {
  file.skip(6 - file.position());
  if (read_integer(file, 2) >> 8 != 1) throw InputError("the log is in a newer format than 1");
  file.skip(static_cast<std::int64_t>(read_integer(file, 4)));

  std::map<std::uint64_t, Entry> entries;
  std::vector<std::uint8_t> payload;
  constexpr std::int64_t kMaxHeadBytes = 17;
  while (file.size_bytes() - file.position() >= kMaxHeadBytes) {
    const std::uint64_t widths = read_integer(file, 1);
    const std::uint64_t number = read_integer(file, (widths & 3) + 1);
    const auto size = static_cast<std::int64_t>(read_integer(file, (widths >> 2 & 3) + 1));
    const auto time_us = static_cast<double>(read_integer(file, (widths >> 4 & 7) + 1));
    if (size > file.size_bytes() - file.position()) return;
    if (size > static_cast<std::int64_t>(kMaxEntryBytes)) {
      file.skip(size);
      continue;
    }
    payload.resize(size);
    if (size > 0) file.read(payload);
    ByteReader fields(as_text(payload));
    if (number == 0) {
      take_control_record(fields, entries);
    } else if (entries.contains(number) && payload.size() == kPoseBytes) {
      take(entries.at(number),
           {time_us, fields.number<double>(), fields.number<double>(), fields.number<double>()});
    }
  }
}

std::string choose_entry(InputFile& file, const std::string& wanted) {
  std::map<std::string, bool> poses;
  for_each_pose(file, [&](const Entry& entry, const OdometryRows::Row&) {
    if (poses.size() < kMaxEntries) poses.try_emplace(entry.name, entry.is_struct);
  });
  using Rule = std::function<bool(const std::string& name, bool is_struct)>;
  const std::vector<Rule> guesses = {
      [](const std::string& name, bool) { return name.ends_with("/inputs/odometry"); },
      [](const std::string& name, bool) { return name.find("dometry") != std::string::npos; },
      [](const std::string&, bool is_struct) { return is_struct; },
      [](const std::string&, bool) { return true; }};
  const Rule named = [&](const std::string& name, bool) {
    return name == wanted || name == "NT:" + wanted;
  };
  for (const Rule& rule : wanted.empty() ? guesses : std::vector{named}) {
    const auto fits = [&](const auto& pose) { return rule(pose.first, pose.second); };
    if (std::ranges::count_if(poses, fits) == 1) return std::ranges::find_if(poses, fits)->first;
  }
  if (poses.empty()) throw InputError("the log has no Pose2d, and no list of x, y and yaw");
  std::string names;
  for (std::size_t count = 0; const auto& [name, is_struct] : poses) {
    if (count++ < kMaxEntriesNamed) names += " '" + name + '\'';
  }
  throw InputError("choose one of the log's poses with --odometry_entry:" + names +
                   (poses.size() > kMaxEntriesNamed ? " and more" : ""));
}

}  // namespace

OdometryRows read_odometry_log(InputFile& file, const std::string& entry) {
  const std::string name = choose_entry(file, entry);
  OdometryRows table = {.rows = {}, .tick_s = 1e-6, .warnings = {}};
  for_each_pose(file, [&](const Entry& any, const OdometryRows::Row& row) {
    if (any.name == name) table.add(row);
  });
  return table;
}

}  // namespace tagd
