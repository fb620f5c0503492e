#pragma once

#include "detect/families/family_table.h"

namespace tagd {

/// A user's family, with its bits in the order that the decoder needs. It must stay where it is.
class OwnFamily {
 public:
  /// Throws InputError for one that tagd cannot read.
  explicit OwnFamily(FamilyDefinition definition);
  OwnFamily(const OwnFamily&) = delete;
  OwnFamily& operator=(const OwnFamily&) = delete;

  [[nodiscard]] const FamilyDefinition& definition() const { return definition_; }
  [[nodiscard]] const FamilyTable& table() const { return table_; }

 private:
  FamilyDefinition definition_;
  std::vector<CellPosition> cells_;
  std::vector<std::uint64_t> codes_;
  FamilyTable table_;
};

}  // namespace tagd
