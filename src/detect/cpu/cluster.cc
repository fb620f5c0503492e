#include "detect/cpu/stages.h"

namespace tagd::cpu {

void select_clusters(Workspace& work, Polarities wanted) {
  work.clusters.clear();
  work.part_links.clear();
  for (const Strip& strip : work.strips) {
    for (const ClusterTable::Entry& part : strip.parts.entries()) {
      ClusterTable::Entry& cluster = work.clusters[part.blob_pair];
      cluster.sums.add(part.sums);
      work.part_links.push_back({&strip, part.head, cluster.head});
      cluster.head = static_cast<std::int32_t>(work.part_links.size()) - 1;
    }
  }
  work.candidates.clear();
  for (const ClusterTable::Entry& cluster : work.clusters.entries()) {
    if (!may_be_tag(cluster.sums, wanted)) continue;
    const int view = work.part_links[cluster.head].strip->view;
    work.candidates.push_back({Outline(view, cluster.sums), cluster.head});
  }
}

}  // namespace tagd::cpu
