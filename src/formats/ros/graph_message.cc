#include "formats/ros/graph_message.h"

#include "formats/ros/cdr.h"

namespace tagd {
namespace {

bool is_whole_with(std::string_view message, std::size_t gid_bytes) try {
  CdrReader cdr(message);
  cdr.raw(gid_bytes);
  for (auto nodes = cdr.number<std::uint32_t>(); nodes > 0; --nodes) {
    cdr.text();
    cdr.text();
    cdr.raw(gid_bytes * cdr.number<std::uint32_t>());
    cdr.raw(gid_bytes * cdr.number<std::uint32_t>());
  }
  return cdr.is_at_end();
} catch (const InputError&) {
  return false;
}

}  // namespace

std::string graph_message(const GraphEntry& entry, std::size_t gid_bytes) {
  CdrWriter cdr;
  const auto add = [&](const GraphEntry::Guid& guid) {
    for (std::size_t i = 0; i < gid_bytes; ++i)
      cdr.number<char>(i < guid.size() ? guid.at(i) : '\0');
  };
  add(entry.participant);
  const std::size_t slash = entry.node.rfind('/');
  cdr.number<std::uint32_t>(1).text(entry.node.substr(0, std::max<std::size_t>(slash, 1)));
  cdr.text(entry.node.substr(slash + 1));
  for (const auto* guids : {&entry.readers, &entry.writers}) {
    cdr.number<std::uint32_t>(guids->size());
    std::ranges::for_each(*guids, add);
  }
  return cdr.take();
}

std::optional<std::size_t> gid_bytes_in(std::string_view message) {
  const bool is_humbles = is_whole_with(message, kHumbleGidBytes);
  if (is_humbles == is_whole_with(message, kJazzyGidBytes)) return std::nullopt;
  return is_humbles ? kHumbleGidBytes : kJazzyGidBytes;
}

}  // namespace tagd
