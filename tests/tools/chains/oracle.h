// What a compiled chain can name besides types, as in gisel.

#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"

using namespace llvm;
using namespace TargetOpcode;
using namespace LegalityPredicates;
using namespace LegalizeMutations;

struct Chains : LegalizerInfo {
  struct {
    std::function<bool(const char *)> Has;
    bool hasCSSC() const { return Has("+cssc"); }
    bool hasFullFP16() const { return Has("+fullfp16"); }
  } ST;
};
