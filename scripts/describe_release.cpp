// Prints the processors and features, or the intrinsics, of the LLVM that it is linked with, one to
// a line. `./x tables` runs it for each release, and merges the answers.

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/AArch64TargetParser.h>

#include <set>

using namespace llvm;
using Descriptor = Intrinsic::IITDescriptor;

namespace {

#if LLVM_VERSION_MAJOR >= 23
template <typename Row> StringRef nameOf(const Row &It) { return It.key(); }
unsigned widthOf(const Descriptor &It) { return It.IntegerWidth; }
unsigned fieldsOf(const Descriptor &It) { return It.StructNumElements; }
ElementCount lanesOf(const Descriptor &It) { return It.VectorWidth; }
constexpr auto SameLanes = Descriptor::SameVecWidth;
#else
template <typename Row> StringRef nameOf(const Row &It) { return It.Key; }
unsigned widthOf(const Descriptor &It) { return It.Integer_Width; }
unsigned fieldsOf(const Descriptor &It) { return It.Struct_NumElements; }
ElementCount lanesOf(const Descriptor &It) { return It.Vector_Width; }
constexpr auto SameLanes = Descriptor::SameVecWidthArgument;
#endif

void printProcessors() {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64TargetMC();
  const Triple AArch64("aarch64");
  std::string Error;
  std::unique_ptr<MCSubtargetInfo> Info(
      TargetRegistry::lookupTarget(AArch64, Error)->createMCSubtargetInfo(AArch64, "", ""));
  auto Names = [&](const FeatureBitArray &Bits) {
    std::string Text;
    for (const auto &Feature : Info->getAllProcessorFeatures())
      if (Bits.getAsBitset().test(Feature.Value))
        Text += " " + nameOf(Feature).str();
    return Text;
  };
  for (const auto &Feature : Info->getAllProcessorFeatures())
    outs() << "feature " << nameOf(Feature) << " :" << Names(Feature.Implies) << "\n";
  SmallVector<StringRef> Known;
  AArch64::fillValidCPUArchList(Known);
  for (const auto &Cpu : Info->getAllProcessorDescriptions()) {
    std::set<StringRef> Spellings = {nameOf(Cpu)};
    for (StringRef Name : Known)
      if (AArch64::resolveCPUAlias(Name) == nameOf(Cpu))
        Spellings.insert(Name);
    // The name for the newest of Apple's is one that only llc takes.
    if (AArch64::resolveCPUAlias("apple-latest") == nameOf(Cpu))
      Spellings.insert("apple-latest");
    for (StringRef Name : Spellings)
      outs() << "cpu " << Name << " :" << Names(Cpu.Implies) << " :" << Names(Cpu.TuneImplies)
             << "\n";
  }
}

// Takes one type off the front. Any that depends on the call is `_`.
std::string takeType(ArrayRef<Descriptor> &Rest) {
  const Descriptor First = Rest.consume_front();
  switch (First.Kind) {
  case Descriptor::Void:
    return "void";
  case Descriptor::VarArg:
    return "...";
  case Descriptor::Token:
    return "token";
  case Descriptor::Metadata:
    return "metadata";
  case Descriptor::Half:
    return "f16";
  case Descriptor::BFloat:
    return "bf16";
  case Descriptor::Float:
    return "f32";
  case Descriptor::Double:
    return "f64";
  case Descriptor::Integer:
    return "i" + std::to_string(widthOf(First));
  case Descriptor::Pointer:
    return "ptr";
  case Descriptor::Vector:
    return (lanesOf(First).isScalable() ? "nxv" : "v") +
           std::to_string(lanesOf(First).getKnownMinValue()) + takeType(Rest);
  case Descriptor::Struct:
    for (unsigned Field = 0; Field < fieldsOf(First); ++Field)
      takeType(Rest);
    return "_";
  case SameLanes:
    takeType(Rest);
    return "_";
  default:
    return "_";
  }
}

std::string traits(Intrinsic::ID Id, AttributeSet Attributes) {
  const MemoryEffects Memory = Attributes.getMemoryEffects();
  const std::pair<bool, const char *> Known[] = {
      {Intrinsic::isOverloaded(Id), "OVERLOADED"},
      {!Memory.onlyWritesMemory(), "READS"},
      {!Memory.onlyReadsMemory(), "WRITES"},
      {Attributes.hasAttribute(Attribute::Convergent), "CONVERGENT"},
      {Attributes.hasAttribute(Attribute::Speculatable), "SPECULATABLE"},
      {Attributes.hasAttribute(Attribute::NoReturn), "NORETURN"},
      {Attributes.hasAttribute(Attribute::Cold), "COLD"},
  };
  std::string Text;
  for (auto [Holds, Name] : Known)
    if (Holds)
      Text += std::string(" ") + Name;
  return Text;
}

void printIntrinsics() {
  LLVMContext Context;
  for (Intrinsic::ID Id = 1; Id < Intrinsic::num_intrinsics; ++Id) {
    const StringRef Name = Intrinsic::getBaseName(Id).drop_front(strlen("llvm."));
    // GlobalISel gives up on scalable vectors, which all of SVE and most of SME take.
    const bool IsOurs = Name.starts_with("aarch64.") && !Name.starts_with("aarch64.sve.") &&
                        !(Name.starts_with("aarch64.sme.") && Intrinsic::isOverloaded(Id));
    if (Intrinsic::isTargetIntrinsic(Id) && !IsOurs)
      continue;
    SmallVector<Descriptor> Table;
    Intrinsic::getIntrinsicInfoTableEntries(Id, Table);
    std::vector<std::string> Types;
    for (ArrayRef<Descriptor> Rest = Table; !Rest.empty();)
      Types.push_back(takeType(Rest));
    if (any_of(Types, [](StringRef Type) { return Type.starts_with("nxv"); }))
      continue;

    // No attribute that is printed depends on the types.
    Type *Any = Type::getInt64Ty(Context);
    const std::vector<Type *> Parameters(Types.size() - 1, Any);
    const AttributeList Attributes =
        Intrinsic::getAttributes(Context, Id, FunctionType::get(Any, Parameters, false));
    outs() << Name << " : " << Types[0] << " :";
    for (unsigned Index = 0; Index < Parameters.size(); ++Index)
      outs() << " " << Types[Index + 1]
             << (Attributes.hasParamAttr(Index, Attribute::ImmArg) ? "!" : "");
    outs() << " :" << traits(Id, Attributes.getFnAttrs()) << "\n";
  }
}

} // namespace

int main(int Count, char **Arguments) {
  if (Count == 2 && StringRef(Arguments[1]) == "processors")
    printProcessors();
  else
    printIntrinsics();
}
