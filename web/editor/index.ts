// A thin adapter over CodeMirror for the page, which declares it in `web/src/editor.rs`.
// Offsets are in UTF-16 units, and lines count from 1.

import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redo,
  undo,
} from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  Compartment,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  Text,
} from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { completion, type Vocabulary } from "./completion.ts";
import { highlighting } from "./highlight.ts";
import type { LanguageName } from "./languages.ts";
import { encodeAhead, Pacer, utf8Parts } from "./large.ts";

export { packLesson, unpackLesson } from "../lessons/index.js";
export { highlight } from "./highlight.ts";

/** Scrolling far is slow, so the editor follows the scrubber only when that pauses. */
const LIGHTING_DELAY = 50;

/** A large text is slow to hand over, so that waits for a pause in the typing. */
const LARGE_TEXT_DELAY = 200;

const lightLines = StateEffect.define<number[]>();
const litLine = Decoration.line({ class: "cm-lit" });

const litLines = StateField.define({
  create: () => Decoration.none,
  update(lit, { effects, changes, newDoc }) {
    const lines = effects.find((effect) => effect.is(lightLines))?.value as number[] | undefined;
    if (!lines) return lit.map(changes);
    const starts = lines.filter((n) => n <= newDoc.lines).map((n) => newDoc.line(n).from);
    return Decoration.set(
      starts.map((start) => litLine.range(start)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Whether a paste has taken the place of most of the text. */
function isPasteOver({ transactions, changes }: ViewUpdate) {
  let replaced = 0;
  changes.iterChangedRanges((from, to) => {
    replaced += to - from;
  });
  return transactions.some((it) => it.isUserEvent("input.paste")) && 2 * replaced >= changes.length;
}

export class Editor {
  readonly #view = new EditorView();
  readonly #extensions: Extension;
  readonly #highlighting = new Compartment();
  readonly #vocabulary: Vocabulary;
  #problems: Diagnostic[] = [];
  #lighting = 0;
  readonly #pacer = new Pacer();
  #isLoading = false;
  /** Whether the last thing that the user did here was to paste over the text. */
  #isNewText = false;
  /** Whether such a paste is among the edits that `onEdit` has yet to hear of. */
  #isPasteUntold = false;
  /** Hears of each edit, and of whether it was such a paste. */
  #onEdit?: (pasted: boolean) => void;
  #onCursor?: (line: number, text: string) => void;

  constructor(label: string, language: LanguageName, readOnly: boolean) {
    this.#vocabulary = { language, words: [] };
    const editing = [
      history(),
      placeholder(language === "tablegen" ? "def my_rule : GICombineRule<…>;" : "MIR or LLVM IR"),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      completion(() => this.#vocabulary),
      // The page opens dropped files itself.
      EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
    ];
    this.#extensions = [
      readOnly ? EditorState.readOnly.of(true) : editing,
      // C++ is written for a wider page than this pane.
      language === "tablegen" ? EditorView.lineWrapping : [],
      lineNumbers(),
      highlightSpecialChars(),
      bracketMatching(),
      search({ top: true }),
      litLines,
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      // Until a large text has been loaded, the one on show is another document's.
      EditorState.changeFilter.of(() => !this.#isLoading),
      EditorView.updateListener.of((update) => this.#updated(update)),
    ];
    this.#start(Text.empty, 1);
  }

  mount(parent: HTMLElement) {
    parent.append(this.#view.dom);
  }

  onEdit(listener: (pasted: boolean) => void) {
    this.#onEdit = listener;
  }

  onCursor(listener: (line: number, text: string) => void) {
    this.#onCursor = listener;
  }

  /** As UTF-8, which for a large text is far quicker than wasm-bindgen's own conversion. */
  parts(): Uint8Array[] {
    return utf8Parts(this.#view.state.doc);
  }

  /** Tells `onEdit` now of any edit that it has yet to hear of. */
  flush() {
    this.#pacer.finish();
  }

  /** Starts on another document, without telling `onEdit`. Undo does not reach back past this. */
  load(text: string, cursorLine: number) {
    this.#isPasteUntold = false;
    this.#isNewText = false;
    this.#isLoading = true;
    this.#pacer.run(this.#load(text, cursorLine), text.length);
  }

  undo() {
    undo(this.#view);
  }

  redo() {
    redo(this.#view);
  }

  /** Edits a line as the user would, so that undo takes it back. */
  replaceLine(number: number, text: string) {
    const { from, to } = this.#line(number);
    this.#view.dispatch({
      changes: { from, to, insert: text },
      selection: { anchor: from + text.length },
      annotations: isolateHistory.of("full"),
    });
  }

  append(text: string) {
    const from = this.#view.state.doc.length;
    const insert = from > 0 ? `\n${text}` : text;
    this.#view.dispatch({
      changes: { from, insert },
      selection: { anchor: from + insert.length },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  setLanguage(language: LanguageName) {
    this.#vocabulary.language = language;
    this.#view.dispatch({ effects: this.#highlighting.reconfigure(highlighting(language)) });
  }

  setWords(labels: string[], details: string[]) {
    this.#vocabulary.words = labels.map((label, index) => {
      // There are thousands of machine instructions, and generic ones are typed far more.
      return { label, info: details[index], boost: label.startsWith("G_") ? 99 : 0 };
    });
  }

  /** Collects a problem for the next `showProblems`. */
  addProblem(from: number, to: number, severity: Diagnostic["severity"], message: string) {
    const end = this.#view.state.doc.length;
    this.#problems.push({ from: Math.min(from, end), to: Math.min(to, end), severity, message });
  }

  showProblems() {
    // The usual case while typing, and each update costs a millisecond.
    if (!this.#problems.length && !diagnosticCount(this.#view.state)) return;
    this.#view.dispatch(setDiagnostics(this.#view.state, this.#problems.splice(0)));
  }

  /** Lights lines, and scrolls to the last unless the user is typing. */
  light(lines: Uint32Array) {
    const numbers = [...lines];
    const apply = () => {
      this.#view.dispatch({ effects: lightLines.of(numbers) });
      const last = numbers.at(-1);
      if (last && (this.#isNewText || !this.#view.hasFocus)) this.#scrollTo(this.#line(last).from);
    };
    clearTimeout(this.#lighting);
    this.#lighting = window.setTimeout(apply, LIGHTING_DELAY);
  }

  moveTo(number: number, column: number) {
    const { from, to } = this.#line(number);
    const anchor = Math.min(from + column - 1, to);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  /** The number of the line that an element is on, if it is in this editor. */
  lineOf(element: Element): number | undefined {
    if (!this.#view.contentDOM.contains(element)) return undefined;
    return this.#view.state.doc.lineAt(this.#view.posAtDOM(element)).number;
  }

  destroy() {
    this.#view.destroy();
  }

  #updated(update: ViewUpdate) {
    if (!update.docChanged && !update.selectionSet) return;
    this.#isNewText = isPasteOver(update);
    if (update.docChanged) {
      this.#isPasteUntold ||= this.#isNewText;
      this.#pacer.run(this.#tellOfEdit(), update.state.doc.length, LARGE_TEXT_DELAY);
    }
    this.#tellOfCursor();
  }

  *#load(text: string, cursorLine: number): Generator<void> {
    const doc = Text.of(text.split("\n"));
    yield;
    this.#isLoading = false;
    this.#start(doc, cursorLine);
  }

  #start(doc: Text, cursorLine: number) {
    const colours = this.#highlighting.of(highlighting(this.#vocabulary.language));
    const selection = { anchor: doc.line(Math.min(cursorLine, doc.lines)).from };
    const extensions = [this.#extensions, colours];
    this.#view.setState(EditorState.create({ doc, selection, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.#tellOfCursor();
  }

  #tellOfCursor() {
    const { doc, selection } = this.#view.state;
    const line = doc.lineAt(selection.main.head);
    this.#onCursor?.(line.number, line.text);
  }

  *#tellOfEdit(): Generator<void> {
    yield* encodeAhead(this.#view.state.doc);
    const isPasted = this.#isPasteUntold;
    this.#isPasteUntold = false;
    this.#onEdit?.(isPasted);
  }

  #line(number: number) {
    const { doc } = this.#view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  /** Scrolls the editor alone. CodeMirror's own way would scroll a phone's whole page too. */
  #scrollTo(offset: number) {
    const scroller = this.#view.scrollDOM;
    const { top, bottom } = this.#view.lineBlockAt(offset);
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top - scroller.clientHeight / 2;
    }
  }
}
