#pragma once

#include <span>

#include "detect/core/find_index.h"
#include "detect/core/gray.h"
#include "detect/second_look/lineup.h"
#include "detect/second_look/rescue.h"
#include "detect/second_look/shortlist.h"

// The steps of the second look, in order. One that takes an errand or a place may run beside
// itself.
namespace tagd::cpu {

void choose_suspects(std::span<second_look::Suspect> suspects, const FindIndex& found,
                     second_look::Lineup& lineup);

inline constexpr int kErrands = 2 * second_look::kMaxLargeSuspects + second_look::kLineupSize;

void propose(const GrayView& image, const CodebookView& book, const second_look::Lineup& lineup,
             int errand, second_look::Proposals& proposals);

second_look::Shortlist make_shortlist(const second_look::Proposals& proposals,
                                      const FindIndex& found);

/// The first of the place's tries that is a tag.
bool read_place(const GrayView& image, const FrameLens& lens, const CodebookView& book,
                const second_look::Proposals& proposals, const second_look::Shortlist& shortlist,
                int place, second_look::Reading& reading);

}  // namespace tagd::cpu
