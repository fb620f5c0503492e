#include "base/dds/endpoints.h"

#include "base/clock.h"
#include "base/dds/raw_type.h"
#include "tagd/error.h"

namespace tagd {
namespace {

void check(dds_return_t result, const char* doing) {
  if (result < 0) throw Error(std::string("DDS cannot ") + doing + ": " + dds_strretcode(result));
}

}  // namespace

DdsWriter::DdsWriter(const DdsParticipant& participant, const DdsTopic& topic)
    : topic_(create_raw_topic(participant.entity().handle(), topic.name, topic.type,
                              kMaxDdsMessageBytes),
             topic.name),
      writer_(create(participant, topic.qos), topic.name) {}

/// Asking Cyclone for the counts would wait for a write that is under way.
std::int32_t DdsWriter::create(const DdsParticipant& participant, const DdsQos& qos) {
  const std::unique_ptr<dds_listener_t, void (*)(dds_listener_t*)> listener(
      dds_create_listener(this), dds_delete_listener);
  dds_lset_publication_matched(
      listener.get(), [](dds_entity_t, dds_publication_matched_status_t now, void* writer) {
        static_cast<DdsWriter*>(writer)->readers_ = now.current_count;
        static_cast<DdsWriter*>(writer)->readers_lost_ = now.total_count - now.current_count;
      });
  return dds_create_writer(participant.entity().handle(), topic_.handle(), qos.for_cyclone().get(),
                           listener.get());
}

void DdsWriter::write(const std::string& cdr) const {
  if (cdr.size() > kMaxDdsMessageBytes) throw Error("a message is too large for DDS");
  if (monotonic_now() - last_write_.load() > kDdsHeartbeatInterval) ++pauses_;
  check(dds_write(writer_.handle(), &cdr), "write");
  last_write_ = monotonic_now();
}

bool DdsWriter::is_heard_within(std::chrono::nanoseconds time) const {
  const std::int64_t pauses = pauses_;
  if (dds_wait_for_acks(writer_.handle(), time.count()) == DDS_RETCODE_OK) return true;
  return pauses_ == pauses && monotonic_now() - last_write_.load() < kDdsHeartbeatInterval;
}

DdsReader::DdsReader(const DdsParticipant& participant, const DdsTopic& topic,
                     std::size_t max_bytes)
    : topic_(create_raw_topic(participant.entity().handle(), topic.name, topic.type, max_bytes),
             topic.name),
      reader_(dds_create_reader(participant.entity().handle(), topic_.handle(),
                                topic.qos.for_cyclone().get(), nullptr),
              topic.name),
      has_message_(dds_create_readcondition(reader_.handle(), DDS_ANY_STATE), topic.name),
      waitset_(dds_create_waitset(participant.entity().handle()), topic.name) {
  check(dds_waitset_attach(waitset_.handle(), has_message_.handle(), 0), "wait");
}

std::optional<DdsMessage> DdsReader::take(std::chrono::nanoseconds patience) {
  if (patience.count() > 0)
    check(dds_waitset_wait(waitset_.handle(), nullptr, 0, patience.count()), "wait");
  ddsi_serdata* taken = nullptr;
  dds_sample_info_t facts;
  while (dds_takecdr(reader_.handle(), &taken, 1, &facts, DDS_ANY_STATE) > 0) {
    const std::shared_ptr<ddsi_serdata> owner(taken, ddsi_serdata_unref);
    if (!facts.valid_data) continue;  // A writer has left.
    const auto& sample = *static_cast<const RawSample*>(taken);
    return DdsMessage{owner, std::string_view(sample.bytes).substr(0, sample.size_bytes),
                      sample.size_bytes, std::chrono::nanoseconds(facts.source_timestamp),
                      sample.arrival};
  }
  return std::nullopt;
}

std::int64_t DdsReader::take_losses() {
  dds_sample_lost_status_t losses = {};
  check(dds_get_sample_lost_status(reader_.handle(), &losses), "count");
  return losses.total_count_change;
}

}  // namespace tagd
