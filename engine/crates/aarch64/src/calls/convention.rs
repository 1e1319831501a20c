//! The calling conventions, and the registers that a call by each leaves alone.

use gisel_mir::config::{Os, Subtarget};
use gisel_mir::mir::Function;
use gisel_passes::target::Received;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// Also `fastcc`, `swiftcc` and the others that differ from it in name alone.
    #[default]
    C,
    /// C's, but never a tail call.
    Cold,
    Win64,
    /// The callee pops its arguments, so that any call can be a tail call.
    Tail,
    SwiftTail,
    PreserveMost,
    PreserveAll,
    PreserveNone,
    /// It preserves the whole of 16 vector registers.
    Vector,
    /// For the function that finds a thread-local variable of C++.
    FastTls,
    /// Haskell's, which keeps its machine's state in registers.
    Ghc,
}

/// Groups of registers, as bits.
const CALLEE_SAVED: u8 = 1;
const SWIFT_CONTEXT: u8 = 1 << 1;
const TEMPORARIES: u8 = 1 << 2;
const SOME_VECTORS: u8 = 1 << 3;
const MORE_VECTORS: u8 = 1 << 4;

impl Convention {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "" | "ccc" | "fastcc" | "swiftcc" => Self::C,
            "coldcc" => Self::Cold,
            "win64cc" => Self::Win64,
            "tailcc" => Self::Tail,
            "swifttailcc" => Self::SwiftTail,
            "preserve_mostcc" => Self::PreserveMost,
            "preserve_allcc" => Self::PreserveAll,
            "preserve_nonecc" => Self::PreserveNone,
            "aarch64_vector_pcs" => Self::Vector,
            "cxx_fast_tlscc" => Self::FastTls,
            "ghccc" => Self::Ghc,
            _ => return None,
        })
    }

    /// For a name that [`Self::named`] is known to take.
    pub fn of(name: &str) -> Self {
        Self::named(name).unwrap_or_default()
    }

    pub fn callee_pops(self) -> bool {
        matches!(self, Self::Tail | Self::SwiftTail)
    }

    pub fn allows_tail_calls(self) -> bool {
        !matches!(self, Self::Cold | Self::Win64 | Self::Vector | Self::FastTls | Self::Ghc)
    }

    /// Whether variable arguments are passed as Windows does it, with floats in general registers.
    pub fn is_windows(self, subtarget: &Subtarget) -> bool {
        self == Self::Win64 || subtarget.os == Os::Windows && self != Self::Ghc
    }

    /// Whether a function of this convention keeps its promises by jumping to one of `other`.
    pub fn preserves_no_more_than(self, other: Self) -> bool {
        self.preserved() & !other.preserved() == 0
    }

    fn preserved(self) -> u8 {
        let usual = CALLEE_SAVED | SWIFT_CONTEXT;
        match self {
            Self::Ghc | Self::PreserveNone => 0,
            Self::SwiftTail => CALLEE_SAVED,
            Self::PreserveMost => usual | TEMPORARIES,
            Self::PreserveAll => usual | TEMPORARIES | SOME_VECTORS | MORE_VECTORS,
            Self::Vector => usual | SOME_VECTORS,
            _ => usual,
        }
    }

    /// The name of the mask of a call that `function` makes.
    pub fn mask(self, function: &Function, subtarget: &Subtarget, caller: &Received) -> String {
        let is_apple = subtarget.os == Os::Darwin;
        let kind = match self {
            Self::Ghc => "noregs",
            Self::PreserveNone => "noneregs",
            Self::Vector => "aavpcs",
            Self::FastTls if is_apple => "cxx_tls",
            _ if caller.has_swift_error => "aapcs_swifterror",
            Self::SwiftTail => "aapcs_swifttail",
            Self::PreserveMost => "rt_mostregs",
            Self::PreserveAll => "rt_allregs",
            _ => "aapcs",
        };
        let system = if is_apple && self.preserved() != 0 { "darwin_" } else { "" };
        let shadow = if function.attributes.has("shadowcallstack") { "_scs" } else { "" };
        format!("csr_{system}aarch64_{kind}{shadow}")
    }
}
