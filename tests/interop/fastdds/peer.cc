// fastdds_peer DOMAIN lets a script use ROS 2's default DDS, on loopback and without multicast.
//
// Each line in is "COMMAND TOPIC TYPE QOS SIZE", and is followed by SIZE bytes. The commands are
// subscribe, advertise, publish, and forge, which publishes bytes that need not be of the type.
// Each line out is "EVENT TOPIC SIZE", with its bytes: a message, a match, or a writer's user data.

#include <cstring>
#include <iostream>
#include <map>
#include <mutex>

#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>

#include <messagesPubSubTypes.h>

namespace {

namespace fast = eprosima::fastdds::dds;
namespace rtps = eprosima::fastrtps::rtps;

struct Sample {
  std::string bytes;
  bool is_forged = false;
};

/// Passes each message through the code that Fast DDS generated for its type, if it has any. One
/// that does not come out of that as it went in is given as empty.
class Relay : public fast::TopicDataType {
 public:
  Relay(const std::string& name, std::shared_ptr<fast::TopicDataType> generated)
      : generated_(std::move(generated)) {
    setName(name.c_str());
    m_typeSize = 1024;
    auto_fill_type_information(false);
    auto_fill_type_object(false);
  }

  bool serialize(void* data, rtps::SerializedPayload_t* payload) override {
    const Sample& sample = *static_cast<Sample*>(data);
    const std::string bytes = sample.is_forged ? sample.bytes : retyped(sample.bytes);
    payload->length = bytes.copy(reinterpret_cast<char*>(payload->data), payload->max_size);
    payload->encapsulation = CDR_LE;
    return !bytes.empty();
  }

  bool deserialize(rtps::SerializedPayload_t* payload, void* data) override {
    const std::string bytes(reinterpret_cast<char*>(payload->data), payload->length);
    const std::string again = retyped(bytes);
    const bool is_same = bytes.starts_with(again) && bytes.size() < again.size() + 4;
    static_cast<Sample*>(data)->bytes = is_same ? bytes : "";
    return true;
  }

  std::function<std::uint32_t()> getSerializedSizeProvider(void* data) override {
    return [data] { return static_cast<Sample*>(data)->bytes.size() + 4; };
  }
  void* createData() override { return new Sample; }
  void deleteData(void* data) override { delete static_cast<Sample*>(data); }
  bool getKey(void* /*data*/, rtps::InstanceHandle_t* /*key*/, bool /*md5*/) override {
    return false;
  }

 private:
  std::string retyped(const std::string& bytes) {
    if (!generated_) return bytes;
    rtps::SerializedPayload_t in(bytes.size());
    rtps::SerializedPayload_t out(bytes.size() + 4);
    in.length = bytes.copy(reinterpret_cast<char*>(in.data), bytes.size());
    void* value = generated_->createData();
    const bool is_whole = generated_->deserialize(&in, value) && generated_->serialize(value, &out);
    generated_->deleteData(value);
    return {reinterpret_cast<char*>(out.data), is_whole ? out.length : 0};
  }

  std::shared_ptr<fast::TopicDataType> generated_;
};

std::shared_ptr<fast::TopicDataType> generated_type(const std::string& name) {
  for (const auto& type : std::vector<std::shared_ptr<fast::TopicDataType>>{
           std::make_shared<apriltag_msgs::msg::dds_::AprilTagDetectionArray_PubSubType>(),
           std::make_shared<diagnostic_msgs::msg::dds_::DiagnosticArray_PubSubType>(),
           std::make_shared<geometry_msgs::msg::dds_::PoseWithCovarianceStamped_PubSubType>(),
           std::make_shared<nav_msgs::msg::dds_::Odometry_PubSubType>(),
           std::make_shared<sensor_msgs::msg::dds_::CameraInfo_PubSubType>(),
           std::make_shared<sensor_msgs::msg::dds_::CompressedImage_PubSubType>(),
           std::make_shared<sensor_msgs::msg::dds_::Image_PubSubType>(),
           std::make_shared<sensor_msgs::msg::dds_::Imu_PubSubType>(),
           std::make_shared<std_msgs::msg::dds_::String_PubSubType>(),
           std::make_shared<tf2_msgs::msg::dds_::TFMessage_PubSubType>()}) {
    if (type->getName() == name) return type;
  }
  return nullptr;
}

class Reporter : public fast::DomainParticipantListener {
 public:
  void on_data_available(fast::DataReader* reader) override {
    Sample sample;
    fast::SampleInfo facts;
    while (reader->take_next_sample(&sample, &facts) == ReturnCode_t::RETCODE_OK) {
      if (facts.valid_data)
        report("message", reader->get_topicdescription()->get_name(), sample.bytes);
    }
  }

  void on_publication_matched(fast::DataWriter* writer,
                              const fast::PublicationMatchedStatus& status) override {
    report("readers", writer->get_topic()->get_name(), std::to_string(status.current_count));
  }

  void on_publisher_discovery(fast::DomainParticipant* /*own*/,
                              rtps::WriterDiscoveryInfo&& news) override {
    const auto& note = news.info.m_qos.m_userData;
    report("writer", news.info.topicName().to_string(), {note.begin(), note.end()});
  }

 private:
  void report(const char* event, const std::string& topic, const std::string& bytes) {
    const std::lock_guard lock(mutex_);
    std::cout << event << ' ' << topic << ' ' << bytes.size() << '\n' << bytes << std::flush;
  }

  std::mutex mutex_;
};

fast::DomainParticipantQos on_loopback() {
  const auto transport = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  transport->interfaceWhiteList = {"127.0.0.1"};
  transport->maxInitialPeersRange = 12;
  rtps::Locator_t here;
  rtps::IPLocator::setIPv4(here, "127.0.0.1");
  fast::DomainParticipantQos qos;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports = {transport};
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(here);
  qos.wire_protocol().builtin.initialPeersList.push_back(here);
  return qos;
}

/// As ROS sets them.
template <typename Qos>
Qos qos_named(const std::string& name) {
  Qos qos;
  qos.reliability().kind =
      name == "best_effort" ? fast::BEST_EFFORT_RELIABILITY_QOS : fast::RELIABLE_RELIABILITY_QOS;
  qos.durability().kind =
      name == "latched" ? fast::TRANSIENT_LOCAL_DURABILITY_QOS : fast::VOLATILE_DURABILITY_QOS;
  qos.history().depth = 10;
  qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  qos.data_sharing().off();
  return qos;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  Reporter reporter;
  fast::StatusMask events = fast::StatusMask::data_available();
  auto* factory = fast::DomainParticipantFactory::get_instance();
  auto* participant =
      factory->create_participant(std::atoi(argv[1]), on_loopback(), &reporter,
                                  events << fast::StatusMask::publication_matched());
  auto* publisher = participant->create_publisher(fast::PUBLISHER_QOS_DEFAULT);
  auto* subscriber = participant->create_subscriber(fast::SUBSCRIBER_QOS_DEFAULT);
  std::map<std::string, fast::Topic*> topics;
  std::map<std::string, fast::DataWriter*> writers;

  std::string command;
  std::string name;
  std::string type;
  std::string qos;
  for (std::size_t size = 0; std::cin >> command >> name >> type >> qos >> size;) {
    Sample sample = {std::string(size, '\0'), command == "forge"};
    std::cin.ignore().read(sample.bytes.data(), static_cast<std::streamsize>(size));
    if (participant->find_type(type).empty())
      participant->register_type(fast::TypeSupport(new Relay(type, generated_type(type))));
    if (!topics.contains(name))
      topics[name] = participant->create_topic(name, type, fast::TOPIC_QOS_DEFAULT);
    if (command == "subscribe") {
      subscriber->create_datareader(topics[name], qos_named<fast::DataReaderQos>(qos));
    } else if (command == "advertise") {
      writers[name] =
          publisher->create_datawriter(topics[name], qos_named<fast::DataWriterQos>(qos));
    } else if (!writers.at(name)->write(&sample)) {
      return 1;
    }
  }
  participant->delete_contained_entities();
  factory->delete_participant(participant);
}
