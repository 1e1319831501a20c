export interface Request {
  /** MIR or LLVM IR, told apart by its content. */
  input: string;
  /** Your own combine rules, in TableGen. */
  rules?: string;
  options?: Partial<Options>;
}

/** The defaults are what `llc-22 -global-isel` does. */
export interface Options {
  /** The release of LLVM to behave as. */
  llvm?: "22" | "23";
  /** Empty for the triple of the input's module, or plain `aarch64` if it has none. */
  triple: string;
  /** As for `-mcpu`. A function's own `"target-cpu"` overrides it. */
  cpu?: string;
  /** Translates IR without first lowering it, as `-start-before=irtranslator` does. */
  skipIrPasses?: boolean;
  /** Which dump of a `-print-after-all` log to read, from 1. The first with generic instructions, if absent. */
  dump?: number;
  /** As for `-mattr`: `+fullfp16,-lse`. */
  features: string;
  optLevel: "0" | "1" | "2" | "3";
  codeModel: "tiny" | "small" | "large";
  positionIndependent: boolean;
  fpContract: "fast" | "on" | "off";
  /** LLVM IR is translated before these run. */
  passes: Pass[];
  /** Whether they run as parts of llc's pipeline. Under its `-run-pass` they have no cost model. */
  wholePipeline?: boolean;
  /** Whether a function that a pass fails on is marked and the rest go on. */
  keepGoing: boolean;
  /** `rule` is a name, a number, a group, a range or `*`. Later switches override earlier ones. */
  ruleSwitches: { pass: Pass; rule: string; enabled: boolean }[];
  ruleFlags: "inherit" | "explicit" | "drop-poison";
  cseFlags: "separate" | "intersect" | "union";
  padding: "undef" | "poison";
  irPoison: "undef" | "poison";
  /** Whether the verifier also runs after each pass. */
  verify: boolean;
  /** Whether the checker lets a function's inputs be undef. */
  undefInputs: boolean;
  simplifyMir: boolean;
  /** Prints `G_POISON` as `G_IMPLICIT_DEF`. */
  forLlc: boolean;
}

export interface Report {
  /** The MIR after the last pass, or `null` if there was an error. */
  output: string | null;
  diagnostics: Diagnostic[];
  /** Filled in by `trace` only. */
  functions: { name: string; steps: Step[] }[];
}

export interface Step {
  /** Counts from 1 in each function. */
  number: number;
  pass: Pass | "irtranslator";
  /** A rule's name, or an action of the legalizer. */
  name: string;
  summary: string | null;
  /** The instructions that it erased or changed, as they were. */
  removed: string[];
  /** The instructions that it built or changed, as they are afterwards. */
  added: string[];
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  /** What would probably fix it. */
  help: string | null;
  source: "input" | "rules" | "options";
  /** Offsets in the UTF-8 bytes of that text. */
  span: { start: number; end: number } | null;
}

export interface Link {
  request: Request;
  /** The function to show. The first, if there is none. */
  function?: string | null;
  /** The step to show, counting from 1. */
  step?: number | null;
  /** How the playground shows the step, such as `{ half: "match" }`. It changes no result. */
  view?: Record<string, string>;
}
