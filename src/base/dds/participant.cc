#include "base/dds/participant.h"

#include <dds/dds.h>
#include <dds/ddsrt/log.h>

#include <algorithm>
#include <cstdlib>

#include "base/clock.h"
#include "base/log.h"
#include "base/system/machine.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// Cyclone returns only a code, and gives the cause to its log on the same thread.
thread_local std::string last_complaint;

void take_log_line(void* /*unused*/, const dds_log_data_t* line) {
  std::string_view text(line->message, line->size);
  if (text.ends_with('\n')) text.remove_suffix(1);
  log_debug("DDS: " + std::string(text));
  if ((line->priority & DDS_LC_ERROR) != 0 && last_complaint.empty()) last_complaint = text;
}

/// Without multicast, a participant must knock at the ports of the others.
constexpr const char* kLocalhostOnly =
    "<General><NetworkInterfaceAddress>127.0.0.1</NetworkInterfaceAddress>"
    "<AllowMulticast>false</AllowMulticast></General>"
    "<Discovery><ParticipantIndex>auto</ParticipantIndex>"
    "<MaxAutoParticipantIndex>119</MaxAutoParticipantIndex>"
    "<Peers><Peer address='127.0.0.1'/></Peers></Discovery>";

/// In the words that both 0.8 and 0.10 take.
std::string configuration(bool is_localhost_only) {
  const std::int64_t buffer_bytes =
      std::min(2 * kWantedReceiveBufferBytes, Machine().max_receive_buffer_bytes().value_or(0));
  std::string text = "<CycloneDDS><Domain id='any'>";
  text += "<Discovery><SPDPInterval>1s</SPDPInterval></Discovery>";
  text += "<Internal><HeartbeatInterval>" + std::to_string(kDdsHeartbeatInterval.count()) +
          "ms</HeartbeatInterval><WriterLingerDuration>0s</WriterLingerDuration><MaxSampleSize>" +
          std::to_string(2 * kMaxDdsMessageBytes) +
          " B</MaxSampleSize><MinimumSocketReceiveBufferSize>" + std::to_string(buffer_bytes) +
          " B</MinimumSocketReceiveBufferSize></Internal>";
  text += is_localhost_only ? kLocalhostOnly : "";
  text += "</Domain></CycloneDDS>";
  const char* own = std::getenv("CYCLONEDDS_URI");  // NOLINT(concurrency-mt-unsafe)
  return own != nullptr && *own != '\0' ? text + ',' + own : text;
}

dds_entity_t create_domain(int domain, bool is_localhost_only) {
  static std::once_flag once;
  std::call_once(once, dds_set_log_sink, take_log_line, nullptr);
  last_complaint.clear();
  return dds_create_domain(domain, configuration(is_localhost_only).c_str());
}

dds_entity_t create_participant(int domain, const std::string& user_data) {
  const std::unique_ptr<dds_qos, void (*)(dds_qos*)> qos(dds_create_qos(), dds_delete_qos);
  dds_qset_userdata(qos.get(), user_data.data(), user_data.size());
  return dds_create_participant(domain, qos.get(), nullptr);
}

DdsTopic topic_of(const dds_builtintopic_endpoint_t& writer) {
  dds_reliability_kind_t reliability = DDS_RELIABILITY_RELIABLE;
  dds_durability_kind_t durability = DDS_DURABILITY_VOLATILE;
  dds_qget_reliability(writer.qos, &reliability, nullptr);
  dds_qget_durability(writer.qos, &durability);
  return {writer.topic_name,
          writer.type_name,
          {reliability == DDS_RELIABILITY_RELIABLE, durability != DDS_DURABILITY_VOLATILE}};
}

}  // namespace

DdsEntity::DdsEntity(std::int32_t handle, const std::string& name) : handle_(handle) {
  const std::string complaint = std::exchange(last_complaint, {});
  if (handle >= 0) return;
  throw Error("cannot open " + name + ": " +
              (complaint.empty() ? dds_strretcode(handle) : complaint));
}

DdsEntity::~DdsEntity() { dds_delete(handle_); }

DdsGuid DdsEntity::guid() const {
  dds_guid_t guid = {};
  dds_get_guid(handle_, &guid);
  return std::bit_cast<DdsGuid>(guid);
}

std::unique_ptr<dds_qos, void (*)(dds_qos*)> DdsQos::for_cyclone() const {
  std::unique_ptr<dds_qos, void (*)(dds_qos*)> qos(dds_create_qos(), dds_delete_qos);
  dds_qset_reliability(qos.get(),
                       is_reliable ? DDS_RELIABILITY_RELIABLE : DDS_RELIABILITY_BEST_EFFORT,
                       DDS_MSECS(100));
  dds_qset_durability(qos.get(),
                      is_latched ? DDS_DURABILITY_TRANSIENT_LOCAL : DDS_DURABILITY_VOLATILE);
  dds_qset_history(qos.get(), DDS_HISTORY_KEEP_LAST, depth);
  dds_qset_userdata(qos.get(), user_data.data(), user_data.size());
  return qos;
}

DdsParticipant::DdsParticipant(int domain, bool is_localhost_only, const std::string& user_data)
    : domain_(create_domain(domain, is_localhost_only), "the DDS domain " + std::to_string(domain)),
      participant_(create_participant(domain, user_data), "a DDS participant"),
      news_of_writers_(dds_create_reader(participant_.handle(), DDS_BUILTIN_TOPIC_DCPSPUBLICATION,
                                         nullptr, nullptr),
                       "the list of DDS writers") {}

void DdsParticipant::follow_writers() {
  const auto writers = writers_.lock();
  dds_sample_info_t news;
  for (void* loan = nullptr; dds_take(news_of_writers_.handle(), &loan, &news, 1, 1) > 0;
       loan = nullptr) {
    if (news.instance_state != DDS_IST_ALIVE) {
      writers->erase(news.instance_handle);
    } else if (news.valid_data && writers->size() < kMaxKnownWriters) {
      (*writers)[news.instance_handle] = topic_of(*static_cast<dds_builtintopic_endpoint_t*>(loan));
    }
    dds_return_loan(news_of_writers_.handle(), &loan, 1);
  }
}

std::vector<DdsTopic> DdsParticipant::offers(
    const std::function<bool(const DdsTopic&)>& is_wanted) {
  follow_writers();
  std::vector<DdsTopic> offers;
  const auto writers = writers_.lock();
  for (const auto& [handle, topic] : *writers) {
    if (is_wanted(topic)) offers.push_back(topic);
  }
  return offers;
}

}  // namespace tagd
