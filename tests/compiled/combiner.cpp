// A pass for llc that runs rules.td, set up as AArch64's combiner before the legalizer is.

#include "llvm/CodeGen/GlobalISel/CSEInfo.h"
#include "llvm/CodeGen/GlobalISel/Combiner.h"
#include "llvm/CodeGen/GlobalISel/CombinerHelper.h"
#include "llvm/CodeGen/GlobalISel/CombinerInfo.h"
#include "llvm/CodeGen/GlobalISel/GIMatchTableExecutorImpl.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetPassConfig.h"

#define DEBUG_TYPE "compiled-rules"
#include "helpers.cpp"

#define GET_GICOMBINER_DEPS
#include "rules.inc"
#undef GET_GICOMBINER_DEPS

namespace {
using MineSubtarget = TargetSubtargetInfo;

#define GET_GICOMBINER_TYPES
#include "rules.inc"
#undef GET_GICOMBINER_TYPES

class Rules : public Combiner {
  const CombinerHelper Helper;
  const RulesRuleConfig RuleConfig;
  const MineSubtarget &STI;

public:
  Rules(MachineFunction &MF, CombinerInfo &Info, const TargetPassConfig *Config,
        GISelValueTracking &VT, GISelCSEInfo *CSE);
  static const char *getName() { return DEBUG_TYPE; }
  bool tryCombineAll(MachineInstr &I) const override;

#define GET_GICOMBINER_CLASS_MEMBERS
#include "rules.inc"
#undef GET_GICOMBINER_CLASS_MEMBERS
};

#define GET_GICOMBINER_IMPL
#include "rules.inc"
#undef GET_GICOMBINER_IMPL

Rules::Rules(MachineFunction &MF, CombinerInfo &Info, const TargetPassConfig *Config,
             GISelValueTracking &VT, GISelCSEInfo *CSE)
    : Combiner(MF, Info, Config, &VT, CSE),
      Helper(Observer, B, true, &VT, nullptr, MF.getSubtarget().getLegalizerInfo()),
      RuleConfig(), STI(MF.getSubtarget()),
#define GET_GICOMBINER_CONSTRUCTOR_INITS
#include "rules.inc"
#undef GET_GICOMBINER_CONSTRUCTOR_INITS
{
}

struct RulesPass : MachineFunctionPass {
  static inline char ID = 0;
  RulesPass() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<TargetPassConfig>();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    auto &Config = getAnalysis<TargetPassConfig>();
    GISelValueTracking VT(MF);
    GISelCSEInfo CSE;
    CSE.setCSEConfig(Config.getCSEConfig());
    CSE.analyze(MF);
    CombinerInfo Info(true, false, nullptr, true, false, false);
    Info.MaxIterations = 1;
    Info.ObserverLvl = CombinerInfo::ObserverLevel::SinglePass;
    Info.EnableFullDCE = true;
    return Rules(MF, Info, &Config, VT, &CSE).combineMachineInstrs();
  }
};

RegisterPass<RulesPass> Registered(DEBUG_TYPE, "The rules of rules.td");
} // namespace
