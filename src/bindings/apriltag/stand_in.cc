#include "bindings/apriltag/stand_in.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "bindings/apriltag/real_library.h"
#include "detect/families/codebook.h"
#include "detect/libapriltag_terms.h"

namespace tagd {
namespace {

/// A program may have changed a family's codes, or have made its own under a known name.
std::optional<Family> same_family_as(const abi::Family& theirs) {
  for (const Family family : all_families()) {
    const FamilyTable& own = family_table(family);
    if (own.border_cells == theirs.border_cells && own.total_cells == theirs.total_cells &&
        theirs.name != nullptr && own.name == theirs.name &&
        std::ranges::equal(own.codes, std::span(theirs.codes, theirs.code_count))) {
      return family;
    }
  }
  return std::nullopt;
}

/// The place of the variable's value among the names, or else 0.
template <typename Enum>
Enum choice_in(const char* variable, std::initializer_list<std::string_view> names) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  const auto* found = std::ranges::find(names, std::string_view(value == nullptr ? "" : value));
  return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

std::int64_t date_us() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

/// Programs print it as the time of the search.
void fill_in(abi::Profile& profile, std::int64_t start_us) {
  reserve(*profile.stamps, 2);
  profile.start_us = start_us;
  profile.stamps->size = 2;
  profile.stamps->items[0] = {{'i', 'n', 'i', 't'}, start_us};
  profile.stamps->items[1] = {{'t', 'a', 'g', 'd'}, date_us()};
}

abi::Detections* search_for_others(abi::Detector& theirs, abi::Image& image,
                                   std::span<abi::Family*> others) {
  if (others.empty()) return new_in_c(abi::Detections{sizeof(void*), 0, 0, nullptr});
  const int count = static_cast<int>(others.size());
  abi::List<abi::Family*> some = {sizeof(void*), count, count, others.data()};
  abi::List<abi::Family*>* all = std::exchange(theirs.families, &some);
  abi::Detections* found = RealLibrary::get().detect(&theirs, &image);
  theirs.families = all;
  return found;
}

}  // namespace

void StandIn::note_family(const abi::Family* family, int max_hamming) {
  const std::lock_guard lock(mutex_);
  max_hammings_[family] = max_hamming;
  prepared_threads_ = -1;
}

void StandIn::prepare(const abi::Detector& theirs) {
  const std::span families(theirs.families->items, theirs.families->size);
  if (prepared_threads_ == theirs.threads && std::ranges::equal(families, prepared_for_)) return;
  prepared_threads_ = -1;
  own_families_.clear();
  other_families_.clear();
  detector_.reset();
  DetectorOptions options = {.backend = choice_in<Backend>("TAGD_BACKEND", {"auto", "cuda", "cpu"}),
                             .mode = choice_in<Mode>("TAGD_MODE", {"best", "fast", "far"}),
                             .families = {},
                             .max_hamming = 0,
                             .threads = std::clamp(theirs.threads, 1, 256)};
  int allowed_by_all = kMaxHamming;
  for (abi::Family* family : families) {
    const std::optional<Family> own = same_family_as(*family);
    if (!own) {
      other_families_.push_back(family);
      continue;
    }
    const int wanted = max_hammings_.try_emplace(family, 2).first->second;
    own_families_[*own] = {family, wanted};
    options.families.push_back(*own);
    options.max_hamming = std::max(*options.max_hamming, wanted);
    allowed_by_all = std::min(allowed_by_all, most_correctable_bits(*own));
  }
  options.max_hamming = std::min(*options.max_hamming, allowed_by_all);
  if (!options.families.empty()) detector_.emplace(options);
  prepared_for_.assign(families.begin(), families.end());
  prepared_threads_ = theirs.threads;
}

abi::Detections* StandIn::detect(abi::Detector& theirs, abi::Image& image) {
  const RealLibrary& real = RealLibrary::get();
  const std::lock_guard lock(mutex_);
  prepare(theirs);
  if (!detector_) return real.detect(&theirs, &image);
  const std::int64_t start_us = date_us();
  const std::vector<Detection>& tags = detector_
                                           ->detect({image.pixels, image.width, image.height,
                                                     static_cast<std::size_t>(image.stride)})
                                           .detections;

  std::unique_ptr<abi::Detections, void (*)(abi::Detections*)> all(
      search_for_others(theirs, image, other_families_), real.destroy_detections);
  reserve(*all, all->size + static_cast<int>(tags.size()));
  for (const Detection& tag : tags) {
    const auto [family, max_hamming] = own_families_.at(tag.family);
    if (tag.hamming > max_hamming) continue;
    const auto [center, corners, homography] = LibapriltagPlace(tag);
    all->items[all->size] = new_in_c(abi::Detection{
        family, tag.id, tag.hamming, static_cast<float>(tag.margin), nullptr, center, corners});
    all->items[all->size++]->homography = real.new_matrix(homography);
  }
  std::ranges::stable_sort(std::span(all->items, all->size), {}, &abi::Detection::id);
  if (other_families_.empty()) theirs.counts = {};
  fill_in(*theirs.profile, start_us);
  return all.release();
}

}  // namespace tagd
