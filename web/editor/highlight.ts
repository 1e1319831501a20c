// Colours tokens, in the editors and in the page's own HTML.

import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type LanguageName, languages } from "./languages.ts";

/** Reads only the lines in sight. A parser would read up to them, and hold up the page. */
export function highlighting(name: LanguageName): Extension {
  const { scan, lineComment } = languages[name];
  const decorate = ({ state, visibleRanges }: EditorView) => {
    const marks = new RangeSetBuilder<Decoration>();
    for (const { from: start, to: end } of visibleRanges) {
      scan(state.sliceDoc(start, end), (kind, from, to) => {
        marks.add(start + from, start + to, Decoration.mark({ class: `tok-${kind}` }));
      });
    }
    return marks.finish();
  };
  const plugin = ViewPlugin.define(
    (view) => ({
      marks: decorate(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.marks = decorate(view);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
  return [plugin, EditorState.languageData.of(() => [{ commentTokens: { line: lineComment } }])];
}

const escaped = (text: string) => text.replace(/[&<>"']/g, (it) => `&#${it.charCodeAt(0)};`);

/** `text` as highlighted HTML, in which its own markup and quotes are escaped. */
export function highlight(text: string, language: LanguageName | "plain"): string {
  if (language === "plain") return escaped(text);
  let html = "";
  let done = 0;
  languages[language].scan(text, (kind, from, to) => {
    const token = `<span class="tok-${kind}">${escaped(text.slice(from, to))}</span>`;
    html += escaped(text.slice(done, from)) + token;
    done = to;
  });
  return html + escaped(text.slice(done));
}
