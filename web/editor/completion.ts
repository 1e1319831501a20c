// Offers opcodes where an opcode goes, types where a type goes, and names after `%` or `$`.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { IR_OPCODES, type LanguageName } from "./languages.ts";

export interface Vocabulary {
  language: LanguageName;
  /** Opcodes, or in TableGen all the words of a rule. */
  words: Completion[];
}

/** Names are looked for this many lines each way, at most. */
const REACH = 500;
const STARTS_FUNCTION_OR_RULE = /^\s*(?:name:|(?:define|def|class)\s)/;
/** An indent, any results with their `=`, and any flags. */
const BEFORE_MIR_OPCODE = /^\s*(?:[%$][^=]*=\s*)?(?:[a-z-]+\s+)*$/;
const BEFORE_IR_OPCODE = /^\s*(?:%[^=]*=\s*)?$/;
/** A result and its bank, and perhaps the start of a vector. */
const BEFORE_TYPE = /%[\w.]+:\w+\((?:<\d+ x )?$/;
const TYPES = "i1 i8 i16 i32 i64 i128 f16 bf16 f32 f64 f128 s1 s8 s16 s32 s64 s128 p0"
  .split(" ")
  .map((label) => ({ label }));

/** Nothing is selected at first, so Enter starts a line unless the user has chosen an offer. */
export const completion = (vocabulary: () => Vocabulary): Extension =>
  autocompletion({
    override: [(context) => complete(context, vocabulary())],
    selectOnOpen: false,
    interactionDelay: 0,
    icons: false,
  });

function complete(context: CompletionContext, vocabulary: Vocabulary): CompletionResult | null {
  const typed = context.matchBefore(/[%$]?[\w.]*/);
  if (!typed || (!typed.text && !context.explicit)) return null;
  const before = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, typed.from);
  const options = offers(context, vocabulary, before, typed.text);
  const begun = options.filter(({ label }) => label.startsWith(typed.text));
  const isWhole = begun.length === 1 && begun[0].label === typed.text;
  return isWhole ? null : { from: typed.from, options };
}

function offers(
  context: CompletionContext,
  { language, words }: Vocabulary,
  before: string,
  typed: string,
): Completion[] {
  if (language === "tablegen") {
    if (/\/\/|\/\*/.test(before)) return [];
    if (typed.startsWith("$")) return namesNearby(context, /\$\w+/g);
    return /\b(?:def|class)\s+$|"[^")>]*$|\[\{/.test(before) ? [] : words;
  }
  if (/[;#]/.test(before)) return [];
  if (typed.startsWith("%")) return namesNearby(context, /%[\w.]+/g);
  if (language === "ir") {
    return BEFORE_IR_OPCODE.test(before) ? IR_OPCODES.map((label) => ({ label })) : [];
  }
  if (BEFORE_TYPE.test(before)) return TYPES;
  // A word in lower case is a flag or a key of the YAML.
  return BEFORE_MIR_OPCODE.test(before) && /^(?:$|[A-Z]|g_)/.test(typed) ? words : [];
}

/** The names in the function or rule that the cursor is in, besides the one being typed. */
function namesNearby({ state: { doc }, pos }: CompletionContext, name: RegExp): Completion[] {
  const own = doc.lineAt(pos).number;
  const starts = (line: number) => STARTS_FUNCTION_OR_RULE.test(doc.line(line).text);
  let [first, last] = [own, own];
  while (first > Math.max(1, own - REACH) && !starts(first)) first--;
  while (last < Math.min(doc.lines, own + REACH) && !starts(last + 1)) last++;
  const from = doc.line(first).from;
  const found = [...doc.sliceString(from, doc.line(last).to).matchAll(name)];
  const others = found.filter((it) => from + it.index + it[0].length !== pos);
  return [...new Set(others.map((it) => it[0]))].map((label) => ({ label }));
}
