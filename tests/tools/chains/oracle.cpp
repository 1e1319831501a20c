// LLVM's own legalizer for AArch64, with compiled chains in place of some of its tables.
//
// Each job on the standard input is a line `LIBRARY FUNCTION FEATURES BYTES` and that many
// bytes of MIR. Its answer is the legalized MIR and a NUL. If LLVM crashes, hangs or leaves
// invalid MIR, the answer ends in `crashed`.

#include "oracle.h"

#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"
#include <dlfcn.h>
#include <iostream>
#include <map>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" void LLVMInitializeAArch64TargetInfo();
extern "C" void LLVMInitializeAArch64Target();
extern "C" void LLVMInitializeAArch64TargetMC();

struct Machine {
  TargetMachine *TM;
  const TargetSubtargetInfo *ST;
};

static Machine machineWith(const std::string &Features, LLVMContext &Context) {
  Triple T("aarch64");
  std::string Why;
  auto *TM = TargetRegistry::lookupTarget(T, Why)->createTargetMachine(T, "", Features, {}, {});
  TM->setGlobalISelAbort(GlobalISelAbortMode::Disable);
  auto *Type = FunctionType::get(Type::getVoidTy(Context), false);
  auto *F = Function::Create(Type, Function::ExternalLinkage, "f", new Module("m", Context));
  const TargetSubtargetInfo *ST = TM->getSubtargetImpl(*F);

  // With each opcode's rules its own, replacing one leaves those that shared them.
  auto &Info = const_cast<LegalizerInfo &>(*ST->getLegalizerInfo());
  for (LegalizeRuleSet &Set : Info.RulesForOpcode) {
    if (Set.AliasOf)
      Set.Rules = Info.RulesForOpcode[Info.getOpcodeIdxForOpcode(Set.AliasOf)].Rules;
    Set.AliasOf = 0;
    Set.IsAliasedByAnother = false;
  }
  return {TM, ST};
}

static void replaceTables(Machine On, void *Library, const std::string &Name) {
  Chains Given;
  Given.ST.Has = [&](const char *Feature) { return On.ST->checkFeatures(Feature); };
  reinterpret_cast<void (*)(Chains &)>(dlsym(Library, Name.c_str()))(Given);

  auto &Info = const_cast<LegalizerInfo &>(*On.ST->getLegalizerInfo());
  for (unsigned It = LegalizerInfo::FirstOp; It <= LegalizerInfo::LastOp; ++It) {
    auto &Rules = Given.getActionDefinitions(It).Rules;
    if (!Rules.empty())
      Info.RulesForOpcode[Info.getOpcodeIdxForOpcode(It)].Rules = Rules;
  }
}

static bool legalize(TargetMachine &TM, StringRef Text, LLVMContext &Context) {
  auto Mir = createMIRParser(MemoryBuffer::getMemBuffer(Text), Context);
  auto M = Mir->parseIRModule(
      [&](StringRef, StringRef) { return TM.createDataLayout().getStringRepresentation(); });
  M->setTargetTriple(TM.getTargetTriple());
  legacy::PassManager PM;
  PM.add(new TargetLibraryInfoWrapperPass(M->getTargetTriple()));
  PM.add(new RuntimeLibraryInfoWrapper(M->getTargetTriple()));
  auto *Info = new MachineModuleInfoWrapperPass(&TM);
  TargetPassConfig *Config = TM.createPassConfig(PM);
  PM.add(Config);
  PM.add(Info);
  PM.add(new Legalizer());
  PM.add(createMachineVerifierPass(""));
  Config->setInitialized();
  PM.add(createPrintMIRPass(outs()));
  if (Mir->parseMachineFunctions(*M, Info->getMMI()))
    return false;
  PM.run(*M);
  outs().flush();
  return true;
}

int main() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  for (auto Register : {initializeCore, initializeCodeGen, initializeGlobalISel, initializeAnalysis,
                        initializeTarget})
    Register(*PassRegistry::getPassRegistry());

  LLVMContext Context;
  std::map<std::string, Machine> Machines;
  std::string Path, Name, Features;
  for (size_t Bytes; std::cin >> Path >> Name >> Features >> Bytes;) {
    std::string Text(Bytes, ' ');
    std::cin.ignore().read(Text.data(), Bytes);
    if (!Machines.count(Features))
      Machines[Features] = machineWith(Features, Context);
    void *Library = dlopen(Path.c_str(), RTLD_NOW);
    if (!Library) {
      std::cerr << dlerror() << "\n";
      return 1;
    }
    if (fork() == 0) {
      close(STDERR_FILENO);
      itimerval Patience{{}, {0, 200'000}};
      setitimer(ITIMER_PROF, &Patience, nullptr);
      replaceTables(Machines[Features], Library, Name);
      _exit(!legalize(*Machines[Features].TM, Text, Context));
    }
    int Status;
    wait(&Status);
    std::cout << (Status ? "crashed" : "") << '\0' << std::flush;
  }
}
