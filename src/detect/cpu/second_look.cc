#include "detect/cpu/second_look.h"

#include "detect/cpu/simd.h"
#include "detect/second_look/grid_proposer.h"
#include "detect/second_look/reader.h"

namespace tagd::cpu {

void choose_suspects(std::span<second_look::Suspect> suspects, const FindIndex& found,
                     second_look::Lineup& lineup) {
  second_look::LineupChooser chooser;
  with_best_instructions([&](SoloTeam team) {
    for (second_look::Suspect& suspect : suspects) acquit_if_found(suspect, found);
    for (const bool are_large : {true, false}) chooser.choose(team, suspects, are_large, lineup);
  });
}

void propose(const GrayView& image, const CodebookView& book, const second_look::Lineup& lineup,
             int errand, second_look::Proposals& proposals) {
  using second_look::GridProposer;
  static_assert(kErrands == GridProposer::kErrands + second_look::kLineupSize);
  with_best_instructions([&](auto team) {
    if (const int index = errand - GridProposer::kErrands; index >= 0) {
      second_look::BlobProposer proposer;
      proposer.propose(team, image, book, lineup[index], proposals.in_frame[index]);
    } else {
      GridProposer proposer;
      proposer.propose(team, image, book, lineup[GridProposer::suspect_of(errand)], errand,
                       proposals);
    }
  });
}

second_look::Shortlist make_shortlist(const second_look::Proposals& proposals,
                                      const FindIndex& found) {
  second_look::Shortlister shortlister;
  second_look::Shortlist shortlist;
  shortlister.make(SoloTeam(), proposals, found, shortlist);
  return shortlist;
}

bool read_place(const GrayView& image, const FrameLens& lens, const CodebookView& book,
                const second_look::Proposals& proposals, const second_look::Shortlist& shortlist,
                int place, second_look::Reading& reading) {
  second_look::ProposalReader reader;
  const auto& [count, tries] = shortlist.places[place];
  for (const second_look::ProposalKey key : std::span(tries).first(count)) {
    const auto read = [&](auto team) {
      return reader.read(team, image, lens, book, proposals, key, place, reading);
    };
    if (with_best_instructions(read)) return true;
  }
  return false;
}

}  // namespace tagd::cpu
