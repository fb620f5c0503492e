#pragma once

#include <dds/dds.h>
#include <dds/ddsi/ddsi_serdata.h>

#include <chrono>
#include <string>

// Cyclone DDS carries these messages without looking into them. So tagd reads and writes them as it
// does those of a bag, sees the malformed ones, and sends none of the type information that some
// releases of Fast DDS cannot take.

namespace tagd {

struct RawSample : ddsi_serdata {
  std::string bytes;  ///< Padded to whole words. Empty if the message was too large.
  std::size_t size_bytes;
  std::chrono::nanoseconds arrival;
};

/// A topic without keys, whose samples are std::string for dds_write and RawSample for dds_takecdr.
/// Negative if it fails.
dds_entity_t create_raw_topic(dds_entity_t participant, const std::string& name,
                              const std::string& type, std::size_t max_bytes);

}  // namespace tagd
