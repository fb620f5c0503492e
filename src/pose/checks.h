#pragma once

#include <span>
#include <string>

#include "tagd/layout.h"

// Each throws an InputError that says what is wrong with which value.

namespace tagd {

void check_range(const std::string& name, double value, double low, double high);
void check_pose(const std::string& name, const Pose& pose);
void check_sigma(const std::string& name, const PoseSigma& sigma);
void check_layout(const Layout& layout);
void check_tag_sizes(std::span<const TagSize> sizes);

}  // namespace tagd
