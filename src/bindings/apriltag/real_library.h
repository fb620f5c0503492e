#pragma once

#include <cstdlib>
#include <new>

#include "bindings/apriltag/abi.h"

namespace tagd {

/// The libapriltag that the program has loaded.
class RealLibrary {
 public:
  static const RealLibrary& get();

  /// False for a release whose matrices tagd has no way to make.
  [[nodiscard]] bool can_make_matrices() const;

  /// The real library frees it. Throws std::bad_alloc.
  [[nodiscard]] abi::Matrix* new_matrix(const std::array<double, 9>& by_rows) const;

  abi::Detections* (*detect)(abi::Detector*, abi::Image*);
  void (*add_family)(abi::Detector*, abi::Family*, int);
  void (*destroy_detector)(abi::Detector*);
  void (*destroy_detections)(abi::Detections*);

 private:
  RealLibrary();

  abi::Matrix* (*create_matrix_)(int, int, const double*) = nullptr;
  bool has_inline_matrices_;
};

/// For what libapriltag will free.
template <typename Value>
Value* new_in_c(const Value& value) {
  void* memory = std::malloc(sizeof value);
  if (memory == nullptr) throw std::bad_alloc();
  return new (memory) Value(value);
}

template <typename Item>
void reserve(abi::List<Item>& list, int capacity) {
  if (capacity <= list.capacity) return;
  void* items = std::realloc(list.items, list.item_bytes * capacity);
  if (items == nullptr) throw std::bad_alloc();
  list.items = static_cast<Item*>(items);
  list.capacity = capacity;
}

}  // namespace tagd
