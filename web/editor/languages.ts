// Line-by-line highlighting for MIR, LLVM IR, TableGen and Rust. The editor and the diffs share it.

import { StreamLanguage, StringStream, syntaxHighlighting } from "@codemirror/language";
import { Tag, tagHighlighter } from "@lezer/highlight";

export type LanguageName = "mir" | "ir" | "tablegen";

const kinds = [
  "comment",
  "string",
  "register",
  "physical",
  "opcode",
  "undef",
  "poison",
  "flag",
  "type",
  "number",
  "keyword",
  "label",
] as const;

/** Tried in order at each place. `null` skips a word, so that no pattern matches inside one. */
type Tokens = [pattern: RegExp, kind: (typeof kinds)[number] | null][];

const words = (list: string) => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})(?![\\w.-])`);

const flags = words(`nuw nsw exact disjoint nneg samesign nusw inbounds nnan ninf nsz arcp contract
  afn reassoc fast nofpexcept frame-setup frame-destroy unpredictable noconvergent volatile`);

const literals: Tokens = [
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^(?:[sifp]\d+|half|bfloat|float|double|fp128|ptr|void)\b/, "type"],
  [/^<(?:vscale x )?\d+ x \w+>/, "type"],
  [/^-?(?:0x[\dA-Za-z]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)/, "number"],
  [/^[\w.-]+/, null],
];

const mir: Tokens = [
  [/^[#;].*/, "comment"],
  [/^(?:%?bb\.\d[\w.-]*|%(?:fixed-stack|stack|ir|const)\.[\w.-]+|@[\w.$-]+)/, "label"],
  [/^%[\w.$-]+/, "register"],
  [/^\$\w+/, "physical"],
  [/^G_POISON\b/, "poison"],
  [/^G_IMPLICIT_DEF\b/, "undef"],
  [/^[A-Z][A-Z_]\w*/, "opcode"],
  [/^(?:[a-z][\w-]*:(?=\s|$)|---|\.\.\.)/, "keyword"],
  [words("implicit implicit-def killed dead intpred floatpred intrinsic shufflemask"), "keyword"],
  [flags, "flag"],
  ...literals,
];

const ir: Tokens = [
  [/^;.*/, "comment"],
  [/^%[\w.$-]+/, "register"],
  [/^(?:@[\w.$-]+|[\w.$-]+:)/, "label"],
  [/^[#!][\w.]+/, "comment"],
  [words("poison"), "poison"],
  [words("undef"), "undef"],
  [words("define declare target attributes global constant to label align metadata"), "keyword"],
  [
    words(`f?add f?sub f?mul [usf]div [usf]rem fneg shl [la]shr and or xor [if]cmp select freeze phi
      br switch ret call unreachable alloca load store getelementptr (?:fp)?trunc [zs]ext fpext
      fpto[us]i [us]itofp ptrtoint inttoptr bitcast shufflevector (?:extract|insert)(?:element|value)`),
    "opcode",
  ],
  [flags, "flag"],
  ...literals,
];

const tablegen: Tokens = [
  [/^(?:\/\/.*|\/\*.*?\*\/)/, "comment"],
  [/^(?:\$\w+|\$\{\w+\})/, "register"],
  [/^!\w+/, "keyword"],
  [words("def class defvar let in include foreach defs match apply pattern root not"), "keyword"],
  [words("G_POISON"), "poison"],
  [words("G_IMPLICIT_DEF"), "undef"],
  [words("G_\\w+ COPY wip_match_opcode"), "opcode"],
  [
    words("MIFlags? Fm\\w+ No[US]Wrap NoUSWrap NoFPExcept IsExact Disjoint NonNeg SameSign"),
    "flag",
  ],
  [words("GI\\w+"), "type"],
  ...literals,
];

const rust: Tokens = [
  [/^\/\/.*/, "comment"],
  [words("pub fn let mut if else match for in while return move as"), "keyword"],
  [/^[A-Z]\w*/, "type"],
  ...literals,
];

const tags = Object.fromEntries(kinds.map((kind) => [kind, Tag.define()]));

const highlighter = tagHighlighter(
  Object.entries(tags).map(([kind, tag]) => ({ tag, class: `tok-${kind}` })),
);

const TOKENS = { mir, ir, tablegen, rust };

function readToken(stream: StringStream, tokens: Tokens) {
  if (stream.eatSpace() || stream.eat(/[,()=:]/)) return null;
  const found = tokens.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1];
}

function define(tokens: Tokens, lineComment: string) {
  return StreamLanguage.define({
    token(stream) {
      const kind = readToken(stream, tokens);
      return kind ? `tok_${kind}` : null;
    },
    // The prefix keeps our names apart from the legacy ones that CodeMirror reserves.
    tokenTable: Object.fromEntries(Object.entries(tags).map(([kind, tag]) => [`tok_${kind}`, tag])),
    languageData: { commentTokens: { line: lineComment } },
  });
}

export const languages = {
  mir: define(mir, ";"),
  ir: define(ir, ";"),
  tablegen: define(tablegen, "//"),
};

export const highlighting = syntaxHighlighting(highlighter);

const escaped = (text: string) => text.replace(/[&<>"']/g, (it) => `&#${it.charCodeAt(0)};`);

/** `text` as highlighted HTML, in which its own markup and quotes are escaped. */
export function highlight(text: string, language: keyof typeof TOKENS | "plain"): string {
  if (language === "plain") return escaped(text);
  const line = (source: string) => {
    let html = "";
    for (const stream = new StringStream(source, 2, 2); !stream.eol(); stream.start = stream.pos) {
      const kind = readToken(stream, TOKENS[language]);
      const piece = escaped(stream.current());
      html += kind ? `<span class="tok-${kind}">${piece}</span>` : piece;
    }
    return html;
  };
  return text.split("\n").map(line).join("\n");
}
