// The tokens of MIR, LLVM IR, TableGen with its C++, assembly and Rust.
// None spans lines, so any line can be read alone.

type Kind =
  | "comment"
  | "string"
  | "register"
  | "physical"
  | "opcode"
  | "mnemonic"
  | "undef"
  | "poison"
  | "flag"
  | "type"
  | "number"
  | "keyword"
  | "label";

/**
 * Tried in order at each place. `null` skips a word, so that no pattern matches inside one.
 * A pattern has no capturing group.
 */
type Tokens = [pattern: RegExp, kind: Kind | null][];

const words = (list: string) => new RegExp(`(?:${list.trim().split(/\s+/).join("|")})(?![\\w.-])`);

const flags = words(`nuw nsw exact disjoint nneg samesign nusw inbounds nnan ninf nsz arcp contract
  afn reassoc fast nofpexcept frame-setup frame-destroy unpredictable noconvergent volatile`);

const literals: Tokens = [
  [/"(?:[^"\\\n]|\\.)*"?/, "string"],
  [/(?:(?:[sifp]|bf)\d+|half|bfloat|float|double|fp128|ptr|void)\b/, "type"],
  [/<(?:vscale x )?\d+ x \w+>/, "type"],
  [/-?(?:0x[\dA-Za-z]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)/, "number"],
  [/[\w.-]+/, null],
];

const mir: Tokens = [
  [/[#;].*/, "comment"],
  [
    /(?:%?bb\.\d[\w.-]*|%(?:fixed-stack|stack|ir|const|jump-table|subreg)\.[\w.-]+|@[\w.$-]+)/,
    "label",
  ],
  [/%[\w.$-]+/, "register"],
  [/\$\w+/, "physical"],
  [/G_POISON\b/, "poison"],
  [/G_IMPLICIT_DEF\b/, "undef"],
  [/(?:[A-Z][A-Z_]\w*|B(?:cc)?\b|JumpTableDest\d+)/, "opcode"],
  [/(?<=:)[a-z]\w*/, "type"],
  [/(?:[a-z][\w-]*:(?=\s|$)|---|\.\.\.)/, "keyword"],
  [words("implicit implicit-def killed dead intpred floatpred intrinsic shufflemask"), "keyword"],
  [flags, "flag"],
  ...literals,
];

export const IR_OPCODES =
  `add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem fneg shl lshr ashr
  and or xor icmp fcmp select freeze phi br switch ret call unreachable alloca load store
  getelementptr trunc fptrunc zext sext fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast
  shufflevector extractelement insertelement extractvalue insertvalue`.split(/\s+/);

const ir: Tokens = [
  [/;.*/, "comment"],
  [/%[\w.$-]+/, "register"],
  [/(?:@[\w.$-]+|[\w.$-]+:)/, "label"],
  [/[#!][\w.]+/, "comment"],
  [words("poison"), "poison"],
  [words("undef"), "undef"],
  [words("define declare target attributes global constant to label align metadata"), "keyword"],
  [words(IR_OPCODES.join(" ")), "opcode"],
  [flags, "flag"],
  ...literals,
];

const tablegen: Tokens = [
  [/(?:\/\/.*|\/\*.*?\*\/)/, "comment"],
  [/(?:\$\w+|\$\{\w+\})/, "register"],
  [/!\w+/, "keyword"],
  [
    words(
      "def class defvar let in include foreach multiclass defm defs match apply pattern root not",
    ),
    "keyword",
  ],
  [
    words(`auto bool break case const continue else false for if int namespace nullptr return static
      struct switch true unsigned using void while`),
    "keyword",
  ],
  [words("G_POISON"), "poison"],
  [words("G_IMPLICIT_DEF"), "undef"],
  [words("G_\\w+ COPY wip_match_opcode"), "opcode"],
  [
    words("MIFlags? Fm\\w+ No[US]Wrap NoUSWrap NoFPExcept IsExact Disjoint NonNeg SameSign"),
    "flag",
  ],
  [words("GI\\w+ Pat PatFrags?"), "type"],
  [/[A-Z]{2}\w*/, "opcode"],
  ...literals,
];

const assembly: Tokens = [
  [/^[\w.]+/, "mnemonic"],
  [/%(?:bb|fixed-stack|stack|const|jump-table)\.\d+/, "label"],
  [/%[\w$-]+/, "register"],
  [/\.\d*[bhsdq]\b/, "type"],
  [/(?:[wxbhsdq]\d+|[wx]zr|w?sp|fp|lr)\b/, "physical"],
  [/#-?\d[\w.]*/, "number"],
  [/\w+/, null],
];

const rust: Tokens = [
  [/\/\/.*/, "comment"],
  [words("pub fn let mut if else match for in while return move as"), "keyword"],
  [/[A-Z]\w*/, "type"],
  ...literals,
];

function language(tokens: Tokens, lineComment: string) {
  const anyToken = new RegExp(tokens.map(([pattern]) => `(${pattern.source})`).join("|"), "gm");
  return {
    lineComment,
    scan(text: string, visit: (kind: Kind, from: number, to: number) => void) {
      for (const match of text.matchAll(anyToken)) {
        const [, kind] = tokens[match.indexOf(match[0], 1) - 1];
        if (kind) visit(kind, match.index, match.index + match[0].length);
      }
    },
  };
}

export const languages = {
  mir: language(mir, ";"),
  ir: language(ir, ";"),
  tablegen: language(tablegen, "//"),
  assembly: language(assembly, "//"),
  rust: language(rust, "//"),
};

export type LanguageName = keyof typeof languages;
