// Prints how the LLVM that it is linked with spells each AArch64 instruction, in the form of
// web/worker/src/assembly/spellings.txt. `./x tables` builds and runs it.
//
// It prints an instruction, changes one operand and prints it again. The words that differ are that
// operand's, and how they differ tells how it is encoded.

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include <map>
#include <optional>
#include <regex>
#include <set>

using namespace llvm;

namespace {

const char *const Legend = R"(#
# :OPERANDS                as they follow the mnemonic
#   NAME...                the instructions that have them
#
# A name's mnemonic is its start up to the bar, in lower case, or else what follows its =.
# <N> is operand N, and <N:KIND> says how it is encoded. What gisel never selects, such as
# scalable vectors, is mostly left out.
)";

using Words = std::vector<std::string>;

// What the immediates 3 and 5 are printed as, for each kind of operand.
const std::map<std::pair<std::string, std::string>, std::string> Kinds = {
    {{"3", "5"}, ""},
    {{"6", "10"}, ":times2"},
    {{"12", "20"}, ":times4"},
    {{"24", "40"}, ":times8"},
    {{"48", "80"}, ":times16"},
    {{"0x3", "0x5"}, ":hex"},
    {{"lo", "pl"}, ":condition"},
    {{"0xf", "0x3f"}, ":mask32"},
    {{"0xf0000000f", "0x3f0000003f"}, ":mask64"},
    {{"37500000", "62500000"}, ":float"},
    {{"0x0000000000ffff", "0x00000000ff00ff"}, ":bytes"},
    {{"pldl2strm", "pldl3strm"}, ":prefetch"},
    {{"osh", "nshld"}, ":barrier"},
};

// Some operands are printed as several words, of which only the last has changed.
const std::pair<std::regex, const char *> Phrases[] = {
    {std::regex(R"(, lsl #<(\d)>)"), "<$1:shift>"},
    {std::regex(R"(, uxtb #<(\d)>)"), "<$1:extend>"},
    {std::regex(R"(#2\.<(\d):float>)"), "<$1:float>"},
    {std::regex(R"(#<)"), "<"},
};

// The last two operands of `[base, index, sxtw #2]` are switches, so 3 and 5 print alike.
const std::regex Index(R"(, sxt([wx]) #(\d)\]$)");

// Large families that would only lengthen the download.
const std::regex Exotic("^(cpy|set|rcw|(ld|st)(b?f|t)|mr+s|msr+|cb[^nz]|cbne)");

struct Speller {
  const MCRegisterInfo &Registers;
  const MCInstrInfo &Instructions;
  const MCSubtargetInfo &Subtarget;
  MCInstPrinter &Printer;

  Words print(const MCInst &Inst) const {
    std::string Text;
    raw_string_ostream Out(Text);
    Printer.printInst(&Inst, 0, "", Subtarget, Out);
    Words Parts;
    for (char Next : StringRef(Text).trim()) {
      if (Parts.empty() || !isAlnum(Next) || !isAlnum(Parts.back().back()))
        Parts.emplace_back();
      Parts.back() += Next == '\t' ? ' ' : Next;
    }
    return Parts;
  }

  // No two operands get the same register, which could make an alias of the instruction.
  std::optional<MCOperand> sample(const MCInstrDesc &Desc, unsigned At, bool IsOther) const {
    const int Id = Desc.operands()[At].RegClass;
    if (Id < 0)
      return MCOperand::createImm(IsOther ? 5 : 3);
    const MCRegisterClass &Class = Registers.getRegClass(Id);
    static const std::regex Plain("GPR.*|FPR.*|V(64|128).*|[DQ]{2,4}|[WX]SeqPairsClass");
    if (!std::regex_match(Registers.getRegClassName(&Class), Plain) || Class.getNumRegs() < 8)
      return std::nullopt;
    return MCOperand::createReg(Class.getRegister(IsOther ? 7 : At % 7));
  }

  std::optional<std::string> spell(unsigned Opcode) const {
    const MCInstrDesc &Desc = Instructions.get(Opcode);
    MCInst Inst;
    Inst.setOpcode(Opcode);
    for (unsigned At = 0; At < Desc.getNumOperands(); ++At) {
      const auto Operand = sample(Desc, At, false);
      if (!Operand)
        return std::nullopt;
      Inst.addOperand(*Operand);
    }
    const Words Base = print(Inst);
    Words Spelled = Base;
    unsigned Unseen = 0;
    for (unsigned At = 0; At < Desc.getNumOperands(); ++At) {
      MCInst Changed = Inst;
      Changed.getOperand(At) = *sample(Desc, At, true);
      const Words Other = print(Changed);
      if (Other.size() != Base.size() || Other.empty() || Other[0] != Base[0])
        return std::nullopt;
      std::vector<size_t> Places;
      for (size_t Place = 0; Place < Base.size(); ++Place)
        if (Base[Place] != Other[Place])
          Places.push_back(Place);
      const bool IsImmediate = Inst.getOperand(At).isImm();
      Unseen += IsImmediate && Places.empty();
      for (auto [Part, Place] : enumerate(Places)) {
        std::string Kind = Places.size() > 1 ? ":part" + utostr(Part) : "";
        if (IsImmediate && Desc.operands()[At].OperandType != MCOI::OPERAND_PCREL) {
          const auto Found = Kinds.find({Base[Place], Other[Place]});
          if (Found == Kinds.end())
            return std::nullopt;
          const bool IsLane = Base[Place - 1] == "[";
          Kind = IsLane ? ":lane" : Found->second;
        }
        Spelled[Place] = "<" + utostr(At) + Kind + ">";
      }
    }
    std::string Text = join(Spelled, "");
    if (Unseen == 2 && std::regex_search(Text, Index))
      Text = std::regex_replace(Text, Index, "<3:index$1$2>]");
    else if (Unseen > 0 || Text.empty())
      return std::nullopt;
    for (const auto &[Phrase, Slot] : Phrases)
      Text = std::regex_replace(Text, Phrase, Slot);
    return Text;
  }
};

std::string entry(StringRef Name, StringRef Mnemonic) {
  if (!Name.starts_with_insensitive(Mnemonic))
    return (Name + "=" + Mnemonic).str();
  return (Name.take_front(Mnemonic.size()) + "|" + Name.drop_front(Mnemonic.size())).str();
}

} // namespace

int main() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  const Triple AArch64("aarch64");
  std::string Error;
  const Target *Found = TargetRegistry::lookupTarget(AArch64, Error);
  if (!Found) {
    errs() << Error << "\n";
    return 1;
  }
  const MCRegisterInfo &Registers = *Found->createMCRegInfo(AArch64);
  const MCInstrInfo &Instructions = *Found->createMCInstrInfo();
  const MCAsmInfo &Syntax = *Found->createMCAsmInfo(Registers, AArch64, MCTargetOptions());
  const Speller Speller{Registers, Instructions, *Found->createMCSubtargetInfo(AArch64, "", "+all"),
                        *Found->createMCInstPrinter(AArch64, 0, Syntax, Instructions, Registers)};

  CrashRecoveryContext::Enable();
  std::map<std::string, std::set<std::string>> ByOperands;
  for (unsigned Opcode = 0; Opcode < Instructions.getNumOpcodes(); ++Opcode) {
    // The printer takes its operands to be valid, and for a few instructions no sample is.
    std::optional<std::string> Text;
    if (!Instructions.get(Opcode).isPseudo())
      CrashRecoveryContext().RunSafely([&] { Text = Speller.spell(Opcode); });
    if (Text && !std::regex_search(*Text, Exotic)) {
      const auto [Mnemonic, Operands] = StringRef(*Text).split(' ');
      ByOperands[Operands.str()].insert(entry(Instructions.getName(Opcode), Mnemonic));
    }
  }

  outs() << "# AArch64's assembly as LLVM " << LLVM_VERSION_MAJOR
         << " prints it. `./x tables` writes this file.\n"
         << Legend << "\n";
  for (const auto &[Operands, Names] : ByOperands) {
    std::string Line = " ";
    outs() << ":" << Operands << "\n";
    for (const std::string &Name : Names) {
      if (Line.size() + Name.size() >= 100)
        outs() << std::exchange(Line, " ") << "\n";
      Line += " " + Name;
    }
    outs() << Line << "\n";
  }
}
