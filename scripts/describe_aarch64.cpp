// Prints the register classes and instructions of the LLVM that it is linked with, in the form of
// engine/crates/mir/src/aarch64/table.txt. `./x tables` builds and runs it.
// Given the table of an earlier release, it prints only what that lacks.

#include <llvm/CodeGen/RegisterBank.h>
#include <llvm/CodeGen/RegisterBankInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <fstream>
#include <iterator>
#include <map>
#include <set>

using namespace llvm;

namespace {

const char *const Legend = R"(#
# bank NAME
# class NAME BITS BANK : SUBCLASS...     with _ for no bank. Larger classes come first.
# form RESULT... = OPERAND... : IMPLICIT-DEF... = IMPLICIT-USE... : TRAIT...
#   NAME...                              the instructions that have this form
#
# An operand is a class, or _ for anything else. ^N ties it to result N, and ! is early-clobber.
# ... stands for any number more. A class lists only its nearest subclasses.
)";

// The words of the earlier release's table.
std::set<std::string> Known;

std::string className(const TargetRegisterInfo &Registers, const TargetRegisterClass *Class) {
  return StringRef(Registers.getRegClassName(Class)).lower();
}

void printClasses(const TargetSubtargetInfo &Subtarget) {
  const TargetRegisterInfo &Registers = *Subtarget.getRegisterInfo();
  const RegisterBankInfo &Banks = *Subtarget.getRegBankInfo();
  for (unsigned Id = 0; Known.empty() && Id < Banks.getNumRegBanks(); ++Id)
    outs() << "bank " << StringRef(Banks.getRegBank(Id).getName()).lower() << "\n";
  outs() << "\n";

  std::vector<const TargetRegisterClass *> Classes;
  for (unsigned Id = 0; Id < Registers.getNumRegClasses(); ++Id)
    Classes.push_back(Registers.getRegClass(Id));
  // TableGen's own classes are renamed from release to release, and no instruction takes them.
  if (!Known.empty())
    erase_if(Classes, [&](const TargetRegisterClass *Class) {
      const std::string Name = className(Registers, Class);
      return Known.count(Name) || StringRef(Name).contains("_with_");
    });
  for (const TargetRegisterClass *Class : Classes) {
    std::string Bank = "_";
    for (unsigned Id = 0; Id < Banks.getNumRegBanks(); ++Id)
      if (Banks.getRegBank(Id).covers(*Class))
        Bank = StringRef(Banks.getRegBank(Id).getName()).lower();
    outs() << "class " << className(Registers, Class) << " "
           << Registers.getRegSizeInBits(*Class).getKnownMinValue() << " " << Bank << " :";
    // The rest follow from the nearest.
    for (const TargetRegisterClass *Sub : Classes) {
      auto IsBetween = [&](const TargetRegisterClass *Other) {
        return Class->hasSubClass(Other) && Other->hasSubClass(Sub);
      };
      if (Class->hasSubClass(Sub) && none_of(Classes, IsBetween))
        outs() << " " << className(Registers, Sub);
    }
    outs() << "\n";
  }
}

// LLVM keeps these by testing the opcode, where for others it tests a flag.
bool isKeptByOpcode(unsigned Opcode) {
  using namespace TargetOpcode;
  return is_contained({INLINEASM, INLINEASM_BR, CFI_INSTRUCTION, EH_LABEL, GC_LABEL,
                       ANNOTATION_LABEL, LIFETIME_START, LIFETIME_END, LOCAL_ESCAPE, FAKE_USE,
                       JUMP_TABLE_DEBUG_INFO},
                      Opcode);
}

std::string traits(const MCInstrDesc &Desc) {
  using namespace TargetOpcode;
  const unsigned Opcode = Desc.getOpcode();
  const std::pair<bool, const char *> Traits[] = {
      {Desc.mayLoad(), "LOADS"},
      {Desc.mayStore(), "STORES"},
      {Desc.hasUnmodeledSideEffects() || isKeptByOpcode(Opcode), "EFFECT"},
      {Desc.mayRaiseFPException(), "RAISES"},
      {Desc.isTerminator(), "TERMINATOR"},
      {Desc.isBarrier(), "BARRIER"},
      {Desc.isCall(), "CALL"},
      {Desc.isReturn(), "RETURN"},
      {Desc.isConvergent(), "CONVERGENT"},
      {is_contained({DBG_VALUE, DBG_VALUE_LIST, DBG_INSTR_REF, DBG_PHI, DBG_LABEL}, Opcode), "DEBUG"},
      {Opcode == PHI, "PHI"},
  };
  std::string Text;
  for (auto [Holds, Name] : Traits)
    if (Holds)
      Text += std::string(" ") + Name;
  return Text;
}

std::string form(const TargetSubtargetInfo &Subtarget, const MCInstrDesc &Desc) {
  const TargetRegisterInfo &Registers = *Subtarget.getRegisterInfo();
  auto Operands = [&](unsigned Begin, unsigned End) {
    std::string Text;
    for (unsigned Index = Begin; Index < End; ++Index) {
      const TargetRegisterClass *Class = Subtarget.getInstrInfo()->getRegClass(Desc, Index);
      Text += " " + (Class ? className(Registers, Class) : "_");
      if (int Tied = Desc.getOperandConstraint(Index, MCOI::TIED_TO); Tied >= 0)
        Text += "^" + std::to_string(Tied);
      if (Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) >= 0)
        Text += "!";
    }
    return Text;
  };
  auto Implicit = [&](ArrayRef<MCPhysReg> List) {
    std::string Text;
    for (MCPhysReg Reg : List)
      Text += " " + StringRef(Registers.getName(Reg)).lower();
    return Text;
  };
  const unsigned Results = Desc.getNumDefs();
  return "form" + Operands(0, Results) + " =" + Operands(Results, Desc.getNumOperands()) +
         (Desc.isVariadic() ? " ..." : "") + " :" + Implicit(Desc.implicit_defs()) + " =" +
         Implicit(Desc.implicit_uses()) + " :" + traits(Desc);
}

void printInstructions(const TargetSubtargetInfo &Subtarget) {
  const TargetInstrInfo &Instructions = *Subtarget.getInstrInfo();
  std::map<std::string, std::set<std::string>> ByForm;
  for (unsigned Opcode = 0; Opcode < Instructions.getNumOpcodes(); ++Opcode) {
    // Generic opcodes have a table of their own.
    const StringRef Name = Instructions.getName(Opcode);
    if (!Name.starts_with("G_") && Opcode != TargetOpcode::COPY && !Known.count(Name.str()))
      ByForm[form(Subtarget, Instructions.get(Opcode))].insert(Name.str());
  }
  for (const auto &[Form, Names] : ByForm) {
    std::string Line = " ";
    outs() << Form << "\n";
    for (const std::string &Name : Names) {
      if (Line.size() + Name.size() >= 100)
        outs() << std::exchange(Line, " ") << "\n";
      Line += " " + Name;
    }
    outs() << Line << "\n";
  }
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count > 1) {
    std::ifstream Earlier(Arguments[1]);
    Known.insert(std::istream_iterator<std::string>(Earlier), {});
  }
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  const Triple AArch64("aarch64");
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget(AArch64, Error);
  if (!Found) {
    errs() << Error << "\n";
    return 1;
  }
  std::unique_ptr<TargetMachine> Machine(Found->createTargetMachine(AArch64, "", "", {}, {}));

  // Only a function has a subtarget.
  LLVMContext Context;
  Module Holder("", Context);
  FunctionType *Signature = FunctionType::get(Type::getVoidTy(Context), false);
  Function *Any = Function::Create(Signature, Function::ExternalLinkage, "f", Holder);
  const TargetSubtargetInfo &Subtarget = *Machine->getSubtargetImpl(*Any);

  if (Known.empty())
    outs() << "# AArch64 as LLVM " << LLVM_VERSION_MAJOR
           << " describes it. `./x tables` writes this file.\n" << Legend << "\n";
  else
    outs() << "\n# What LLVM " << LLVM_VERSION_MAJOR << " adds.\n";
  printClasses(Subtarget);
  outs() << "\n";
  printInstructions(Subtarget);
}
