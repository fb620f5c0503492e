#pragma once

#include <array>
#include <span>

#include "detect/backend/search.h"
#include "detect/core/gray.h"
#include "detect/core/index_point.h"
#include "detect/core/quad_fit.h"
#include "detect/cpu/workspace.h"
#include "tagd/frame.h"

// The stages, in order. A function that takes a strip or a candidate may run beside itself on
// others; the rest run alone.
namespace tagd::cpu {

void make_view(const GrayView& image, ViewPlanes& planes, Strip& strip);
void set_contrast_floors(Workspace& work);

void threshold(ViewPlanes& planes, Strip& strip);

void number_runs(Workspace& work);
void label_strip(Workspace& work, Strip& strip);
void label_seams(Workspace& work);

void find_boundaries(const Workspace& work, Strip& strip);

void select_clusters(Workspace& work, Polarities wanted);
void list_suspects(const GrayView& image, Workspace& work);

using OutlinePoints = std::array<IndexPoint, kMaxOutlinePoints>;

/// The thinned points in order, within `storage`; none if they do not fit.
std::span<const IndexPoint> order_points(const Workspace& work, const Candidate& candidate,
                                         OutlinePoints& storage);

bool fit_quad(std::span<const IndexPoint> points, const Outline& outline, View view, Quad& quad);

bool decode(const GrayView& image, const Quad& quad, View view, const CodebookView& book,
            bool checks_sides, TagFind& find);

void fit_pattern(const GrayView& image, const FrameLens& lens, const CodebookView& book,
                 const TagFind& find, const CellRows& hidden_rows, PatternFit& fit);

}  // namespace tagd::cpu
