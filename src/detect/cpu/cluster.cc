#include "detect/cpu/stages.h"

namespace tagd::cpu {

void select_clusters(Workspace& work, Polarities wanted) {
  work.clusters.clear();
  work.part_links.clear();
  for (Strip& strip : work.strips) {
    for (const ClusterTable::Entry& part : strip.parts.entries()) {
      ClusterTable::Entry& cluster = work.clusters[part.blob_pair];
      cluster.sums.add(part.sums);
      work.part_links.push_back({&strip, part.head, cluster.head});
      cluster.head = static_cast<std::int32_t>(work.part_links.size()) - 1;
    }
    strip.end_cluster = work.clusters.entries().size();
  }
  work.candidates.clear();
  std::size_t next = 0;
  for (Strip& strip : work.strips) {
    strip.first_candidate = work.candidates.size();
    for (; next < strip.end_cluster; ++next) {
      const ClusterTable::Entry& cluster = work.clusters.entries()[next];
      if (may_be_tag(cluster.sums, wanted))
        work.candidates.push_back({Outline(strip.view, cluster.sums), cluster.head});
    }
    strip.end_candidate = work.candidates.size();
  }
}

void list_suspects(const GrayView& image, Workspace& work) {
  work.suspects.clear();
  for (const ClusterTable::Entry& cluster : work.clusters.entries()) {
    const View view = work.views[work.part_links[cluster.head].strip->view].view;
    second_look::Suspect suspect{};
    if (is_suspect(image, cluster.sums, view, suspect)) work.suspects.push_back(suspect);
  }
}

}  // namespace tagd::cpu
