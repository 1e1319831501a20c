// A thin adapter over CodeMirror for the page, which declares it in `web/src/editor.rs`.
// Offsets are in UTF-16 units, and lines count from 1.

import { autocompletion, type Completion, completeFromList } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import {
  type ChangeSet,
  Compartment,
  EditorState,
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
} from "@codemirror/view";
import { highlighting } from "./highlight.ts";
import type { LanguageName } from "./languages.ts";
import { encodeAhead, Pacer, utf8Parts } from "./large.ts";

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

function insertedLength(changes: ChangeSet) {
  let length = 0;
  changes.iterChangedRanges((_fromA, _toA, from, to) => {
    length += to - from;
  });
  return length;
}

export class Editor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  #completions = completeFromList([]);
  #problems: Diagnostic[] = [];
  #lighting = 0;
  readonly #pacer = new Pacer();
  /** Whether the last thing that the user did here was to paste most of the text. */
  #isNewText = false;
  /** Whether such a paste is among the edits that `onEdit` has yet to hear of. */
  #isPasteUntold = false;
  /** Hears of each edit, and of whether it was a paste that makes up most of the text. */
  #onEdit?: (pasted: boolean) => void;
  #onCursor?: (line: number, text: string) => void;

  constructor(label: string, language: LanguageName, readOnly: boolean) {
    const editing = [
      history(),
      placeholder(language === "tablegen" ? "def my_rule : GICombineRule<…>;" : "MIR or LLVM IR"),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      autocompletion({ override: [(context) => this.#completions(context)], icons: false }),
      // The page opens dropped files itself.
      EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
    ];
    this.#view = new EditorView({
      extensions: [
        readOnly ? EditorState.readOnly.of(true) : editing,
        this.#language.of(highlighting(language)),
        lineNumbers(),
        highlightSpecialChars(),
        bracketMatching(),
        search({ top: true }),
        litLines,
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(
          ({ docChanged, selectionSet, transactions, changes, state }) => {
            if (docChanged || selectionSet) {
              const is = (event: string) =>
                transactions.some((change) => change.isUserEvent(event));
              this.#isNewText = is("input.paste") && insertedLength(changes) > state.doc.length / 2;
              if (docChanged && !is("load")) {
                this.#isPasteUntold ||= this.#isNewText;
                this.#pacer.run(this.#tellOfEdit(), state.doc.length, LARGE_TEXT_DELAY);
              }
              const line = state.doc.lineAt(state.selection.main.head);
              this.#onCursor?.(line.number, line.text);
            }
          },
        ),
      ],
    });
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

  /** Replaces the text without telling `onEdit`. Undo brings the old text back. */
  load(text: string) {
    this.#isPasteUntold = false;
    this.#pacer.run(this.#replace(text), text.length);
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
      scrollIntoView: true,
    });
  }

  setLanguage(language: LanguageName) {
    this.#view.dispatch({ effects: this.#language.reconfigure(highlighting(language)) });
  }

  setCompletions(labels: string[], details: string[]) {
    const list: Completion[] = labels.map((label, index) => ({ label, info: details[index] }));
    this.#completions = completeFromList(list);
  }

  /** Collects a problem for the next `showProblems`. */
  addProblem(from: number, to: number, severity: Diagnostic["severity"], message: string) {
    const end = this.#view.state.doc.length;
    this.#problems.push({ from: Math.min(from, end), to: Math.min(to, end), severity, message });
  }

  showProblems() {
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

  moveTo(number: number, column: number, focus: boolean) {
    const { from, to } = this.#line(number);
    const anchor = Math.min(from + column - 1, to);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: focus });
    if (focus) this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }

  *#replace(text: string): Generator<void> {
    const insert = Text.of(text.split("\n"));
    yield;
    const { length } = this.#view.state.doc;
    this.#view.dispatch({
      changes: { from: 0, to: length, insert },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
      userEvent: "load",
      scrollIntoView: length > 0,
    });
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
