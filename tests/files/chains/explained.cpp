#include "ToyLegalizerInfo.h"

using namespace llvm;
using namespace LegalityPredicates;

static LegalityPredicate isShort(unsigned Index) { return scalarNarrowerThan(Index, 64); }

ToyLegalizerInfo::ToyLegalizerInfo(const ToySubtarget &ST) : ST(&ST) {
  using namespace TargetOpcode;
  const LLT s64 = LLT::scalar(64);

  getActionDefinitionsBuilder(TargetOpcode::G_ADD)
      .legalFor({s64})
      // Odd widths first (see .widenScalarIf below).
      .widenScalarToNextPow2(0)
      .widenScalarIf(isShort(0), [=](const LegalityQuery &Query) {
        return std::pair(0, s64);
      });

  getLegacyLegalizerInfo().computeTables();
  verify(*ST.getInstrInfo());
}
