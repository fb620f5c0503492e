#include "base/dds/endpoints.h"
#include "tagd/error.h"

// Takes the place of the files that need Cyclone DDS, under -DTAGD_ROS2=OFF. No entity can be made,
// so no other member is ever called.

namespace tagd {
namespace {

[[noreturn]] void refuse() { throw Error("this tagd was built without Cyclone DDS"); }

}  // namespace

DdsEntity::DdsEntity(std::int32_t handle, const std::string& /*name*/) : handle_(handle) {
  refuse();
}
DdsEntity::~DdsEntity() = default;
DdsGuid DdsEntity::guid() const { refuse(); }

DdsParticipant::DdsParticipant(int /*domain*/, bool /*is_localhost_only*/,
                               const std::string& /*user_data*/)
    : domain_(0, {}), participant_(0, {}), news_of_writers_(0, {}) {}
std::vector<DdsTopic> DdsParticipant::offers(
    const std::function<bool(const DdsTopic&)>& /*is_wanted*/) {
  refuse();
}
void DdsParticipant::follow_writers() { refuse(); }

DdsWriter::DdsWriter(const DdsParticipant& /*participant*/, const DdsTopic& /*topic*/)
    : topic_(0, {}), writer_(0, {}) {}
void DdsWriter::write(const std::string& /*cdr*/) const { refuse(); }
bool DdsWriter::is_heard_within(std::chrono::nanoseconds /*time*/) const { refuse(); }

DdsReader::DdsReader(const DdsParticipant& /*participant*/, const DdsTopic& /*topic*/,
                     std::size_t /*max_bytes*/)
    : topic_(0, {}), reader_(0, {}), has_message_(0, {}), waitset_(0, {}) {}
std::optional<DdsMessage> DdsReader::take(std::chrono::nanoseconds /*patience*/) { refuse(); }
std::int64_t DdsReader::take_losses() { refuse(); }

}  // namespace tagd
