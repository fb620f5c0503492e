#include "pipeline/settings/detector_table.h"

#include <algorithm>

#include "tagd/family_file.h"

namespace tagd {

ValueType<Family> a_family() {
  Names names;
  for (const Family family : all_families()) names.push_back(family_name(family));
  names.insert(names.end(), {"aruco4x4_50 to aruco7x7_1000", "arucoOriginal", "arucoMip36h12",
                             "a family's file"});
  Names choices;
  for (const Family family : known_families()) choices.push_back(family_name(family));
  return {list_of_choices(names),
          [](const RawValue& value) {
            if (value.text().find_first_of("./") != std::string::npos)
              return value.checked([&] { return read_family(value.path()); });
            Names known;
            for (const Family family : known_families()) known.push_back(family_name(family));
            return parse_family(known[value.one_of(known)]);
          },
          {choices}};
}

ValueType<std::vector<Family>> some_families() {
  return {"one or more of " + a_family().range,
          [](const RawValue& list) {
            std::vector<Family> families;
            for (const RawValue& item : list.items()) {
              const Family family = a_family().parse(item);
              if (std::ranges::count(families, family) == 0) families.push_back(family);
            }
            return families;
          },
          a_family().choices};
}

const DetectorTable kDetector{SettingTable("detector")};

DetectorOptions detector_options(const SettingValues& values) {
  return {.backend = values[kDetector.backend],
          .mode = values[kDetector.mode],
          .decimate = values.find(kDetector.decimate),
          .families = values[kDetector.family],
          .max_hamming = values.find(kDetector.max_hamming),
          .threads = static_cast<int>(values[kDetector.threads]),
          .gpu_wait = values[kDetector.gpu_wait],
          .ids = values[kDetector.ids],
          .inverted = values[kDetector.inverted],
          .mirrored = values[kDetector.mirrored]};
}

void check_detector_options(const SettingValues& values) try {
  DetectorOptions options = detector_options(values);
  options.backend = Backend::kCpu;
  const Detector detector(options);
} catch (const InputError& error) {
  // The detector's message names the option, and each row has its option's name.
  const auto named = std::ranges::find_if(kDetector.rows, [&](const SettingRow* row) {
    return std::string_view(error.what()).find(row->key) != std::string_view::npos;
  });
  values.fail(named == kDetector.rows.end() ? kDetector.family : **named, error.what());
}

}  // namespace tagd
