#include "base/dds/raw_type.h"

#include <dds/ddsi/q_radmin.h>

#include <cstring>
#include <span>

#include "base/clock.h"

namespace tagd {
namespace {

struct RawType : ddsi_sertype {
  std::size_t max_bytes;
};

const RawType& raw(const ddsi_sertype* type) { return *static_cast<const RawType*>(type); }
const RawSample& raw(const ddsi_serdata* sample) { return *static_cast<const RawSample*>(sample); }

RawSample* new_sample(const ddsi_sertype* type, ddsi_serdata_kind kind, std::size_t size_bytes) {
  const std::size_t kept_bytes = size_bytes <= raw(type).max_bytes ? (size_bytes + 3) / 4 * 4 : 0;
  auto* sample = new RawSample{{}, std::string(kept_bytes, '\0'), size_bytes, monotonic_now()};
  ddsi_serdata_init(sample, type, kind);
  return sample;
}

void put(RawSample& sample, std::size_t offset, const void* bytes, std::size_t count) {
  if (offset + count <= sample.bytes.size()) std::memcpy(&sample.bytes[offset], bytes, count);
}

ddsi_serdata* from_fragments(const ddsi_sertype* type, ddsi_serdata_kind kind, const nn_rdata* part,
                             std::size_t size_bytes) {
  RawSample* sample = new_sample(type, kind, size_bytes);
  for (; part != nullptr; part = part->nextfrag) {
    put(*sample, part->min, NN_RMSG_PAYLOADOFF(part->rmsg, NN_RDATA_PAYLOAD_OFF(part)),
        part->maxp1 - part->min);
  }
  return sample;
}

ddsi_serdata* from_pieces(const ddsi_sertype* type, ddsi_serdata_kind kind,
                          ddsrt_msg_iovlen_t count, const ddsrt_iovec_t* pieces,
                          std::size_t size_bytes) {
  RawSample* sample = new_sample(type, kind, size_bytes);
  std::size_t offset = 0;
  for (const ddsrt_iovec_t& piece : std::span(pieces, count)) {
    put(*sample, offset, piece.iov_base, piece.iov_len);
    offset += piece.iov_len;
  }
  return sample;
}

ddsi_serdata* from_string(const ddsi_sertype* type, ddsi_serdata_kind kind, const void* string) {
  const auto& bytes = *static_cast<const std::string*>(string);
  RawSample* sample = new_sample(type, kind, bytes.size());
  put(*sample, 0, bytes.data(), bytes.size());
  return sample;
}

// These are set one by one, since the releases differ in their other members.

constexpr ddsi_serdata_ops sample_operations() {
  using Sample = const ddsi_serdata*;
  ddsi_serdata_ops is = {};
  is.from_ser = from_fragments;
  is.from_ser_iov = from_pieces;
  is.from_sample = from_string;
  is.free = [](ddsi_serdata* sample) { delete static_cast<RawSample*>(sample); };
  is.get_size = [](Sample sample) { return static_cast<std::uint32_t>(raw(sample).bytes.size()); };
  is.to_ser = [](Sample sample, std::size_t offset, std::size_t count, void* out) {
    raw(sample).bytes.copy(static_cast<char*>(out), count, offset);
  };
  is.to_ser_ref = [](Sample sample, std::size_t offset, std::size_t count, ddsrt_iovec_t* out) {
    *out = {const_cast<char*>(&raw(sample).bytes[offset]), count};
    return ddsi_serdata_ref(sample);
  };
  is.to_ser_unref = [](ddsi_serdata* sample, const ddsrt_iovec_t*) { ddsi_serdata_unref(sample); };
  is.to_sample = [](Sample, void*, void**, void*) { return false; };
  is.print = [](const ddsi_sertype*, Sample, char* out, std::size_t) -> std::size_t {
    return *out = '\0';
  };

  // There are no keys.
  is.eqkey = [](Sample, Sample) { return true; };
  is.get_keyhash = [](Sample, ddsi_keyhash* hash, bool) { *hash = {}; };
  is.from_keyhash = [](const ddsi_sertype* type, const ddsi_keyhash*) -> ddsi_serdata* {
    return new_sample(type, SDK_KEY, 0);
  };
  is.to_untyped = [](Sample sample) -> ddsi_serdata* {
    RawSample* key = new_sample(sample->type, SDK_KEY, 0);
    key->type = nullptr;
    return key;
  };
  is.untyped_to_sample = [](const ddsi_sertype*, Sample, void*, void**, void*) { return true; };
  return is;
}

constexpr ddsi_sertype_ops type_operations() {
  using Type = const ddsi_sertype*;
  ddsi_sertype_ops is = {};
  is.version = ddsi_sertype_v0;
  is.free = [](ddsi_sertype* type) {
    ddsi_sertype_fini(type);
    delete static_cast<RawType*>(type);
  };
  is.equal = [](Type one, Type other) { return raw(one).max_bytes == raw(other).max_bytes; };
  is.hash = [](Type type) { return static_cast<std::uint32_t>(raw(type).max_bytes); };

  // Nothing is lent.
  is.zero_samples = [](Type, void*, std::size_t) {};
  is.realloc_samples = [](void**, Type, void*, std::size_t, std::size_t) {};
  is.free_samples = [](Type, void**, std::size_t, dds_free_op_t) {};
  return is;
}

constexpr ddsi_serdata_ops kSampleOperations = sample_operations();
constexpr ddsi_sertype_ops kTypeOperations = type_operations();

}  // namespace

dds_entity_t create_raw_topic(dds_entity_t participant, const std::string& name,
                              const std::string& type, std::size_t max_bytes) {
  ddsi_sertype* made = new RawType{{}, max_bytes};
  ddsi_sertype_init(made, type.c_str(), &kTypeOperations, &kSampleOperations, true);
  const dds_entity_t topic =
      dds_create_topic_sertype(participant, name.c_str(), &made, nullptr, nullptr, nullptr);
  if (topic < 0) kTypeOperations.free(made);  // Otherwise the topic owns it.
  return topic;
}

}  // namespace tagd
