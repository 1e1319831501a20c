// Reads a lesson or a topic of examples, whose format `docs/lessons.md` describes, into the data of
// `web/state/src/content.rs`. The site's own are read at build time, and an author's in the page.

import { disappointments, markdown } from "./prose.js";

/**
 * @typedef {Record<string, string>} Scene What to load and show: `input`, `rules` and `SETTINGS`.
 * @typedef {{ title: string, line: number, html: string, hint: string, scene: Scene,
 *   task: string[][], solution: Scene }} Page
 * @typedef {{ line: number, message: string }} Mistake
 * @typedef {{ name: string, title: string, summary: string, about: Record<string, string>,
 *   pages: Page[], mistakes: Mistake[] }} Chapter
 * @typedef {Record<string, RegExp>} Keys Each with the values that it takes.
 */

const TEXT = /./;
const NUMBER = /^\d{1,6}$/;

/** @type {Keys} */
const SETTINGS = {
  flags: /^/,
  step: TEXT,
  half: /^(match|apply)$/,
  view: /^(diff|graph|blocks|values|assembly|output|switches)$/,
  tab: /^(input|rules|rule-list|legality)$/,
  opcode: TEXT,
  line: TEXT,
  pass: TEXT,
  versus: /^(defaults|release)$/,
  follow: TEXT,
};
/** @type {Keys} */
const CONDITIONS = {
  fires: TEXT,
  never: TEXT,
  has: TEXT,
  lacks: TEXT,
  keeps: TEXT,
  within: NUMBER,
  verdict: /^(right|wrong)$/,
};
/** @type {Keys} */
const ABOUT = { part: TEXT, minutes: NUMBER, path: /^(hour)$/, read: /^https?:\/\/\S+$/ };
const TEXTS = new Map([
  ["mir", "input"],
  ["llvm", "input"],
  ["tablegen", "rules"],
  ["cpp", "rules"],
]);

/** @type {(name: string, text: string) => Chapter} */
export function readTopic(name, text) {
  return new Reader(name).read(text);
}

/** @type {(name: string, text: string) => Chapter} */
export function readLesson(name, text) {
  const lesson = readTopic(name, text);
  /** @type {(line: number, message: string) => void} */
  const complain = (line, message) => void lesson.mistakes.push({ line, message });
  if (!lesson.title) complain(1, 'a lesson starts with its title, as in "# Title"');
  // A page keeps the text and flags of the one before, so that any page can be opened first.
  let kept = { input: "", rules: "", flags: "" };
  for (const page of lesson.pages) {
    page.scene = { ...kept, ...page.scene };
    kept = { input: page.scene.input, rules: page.scene.rules, flags: page.scene.flags };
    const hasSolution = Object.keys(page.solution).length > 0;
    if (page.task.length && !hasSolution) complain(page.line, "this page's task has no solution");
    if (!page.task.length && (hasSolution || page.hint)) {
      complain(page.line, "this page has a hint or a solution, and no task");
    }
  }
  const last = lesson.pages.at(-1);
  if (last && !last.task.length) complain(last.line, "a lesson must end with a task");
  return lesson;
}

class Reader {
  /** Where the token at hand starts. */
  line = 1;

  /** @param {string} name */
  constructor(name) {
    /** @type {Chapter} */
    this.chapter = { name, title: "", summary: "", about: {}, pages: [], mistakes: [] };
  }

  /** @param {string} text */
  read(text) {
    for (const token of markdown.lexer(text)) {
      this.add(token);
      this.line += token.raw.split("\n").length - 1;
    }
    return this.chapter;
  }

  /** @param {import("marked").Token} token */
  add(token) {
    const { chapter, line } = this;
    const page = chapter.pages.at(-1);
    if (token.type === "heading" && token.depth === 1) {
      chapter.title = token.text;
    } else if (token.type === "heading" && token.depth === 2) {
      const blank = { html: "", hint: "", scene: {}, task: [], solution: {} };
      chapter.pages.push({ title: token.text, line, ...blank });
    } else if (token.type === "code" && token.lang !== "text") {
      this.addBlock(page, token.lang ?? "", token.text);
    } else if (page) {
      page.html += this.html([token]);
    } else if (token.type === "paragraph") {
      chapter.summary ||= token.text.replaceAll("\n", " ");
    }
  }

  /** @type {(page: Page | undefined, info: string, text: string) => void} */
  addBlock(page, info, text) {
    if (!page) {
      if (info === "lesson") this.chapter.about = Object.fromEntries(this.pairs(text, ABOUT));
      else this.complain('this block stands before the first page, which starts with "## Title"');
      return;
    }
    const language = info.replace(/ solution$/, "");
    const scene = language === info ? page.scene : page.solution;
    const field = TEXTS.get(language);
    if (field) {
      scene[field] = text && `${text}\n`;
    } else if (language === "set") {
      Object.assign(scene, Object.fromEntries(this.pairs(text, SETTINGS)));
    } else if (info === "task") {
      page.task = this.pairs(text, CONDITIONS);
    } else if (info === "hint") {
      page.hint = this.html(markdown.lexer(text));
    } else {
      const kinds = [...TEXTS.keys(), "set", "task", "hint", "text"].join(", ");
      this.complain(`"${info}" is not a kind of block. Those are ${kinds}`);
    }
  }

  /** The good lines of a block. @type {(text: string, keys: Keys) => string[][]} */
  pairs(text, keys) {
    return text.split("\n").flatMap((line, index) => {
      const [, key = "", value] = line.trim().match(/^(\w+):\s*(.*)$/) ?? [];
      const values = Object.hasOwn(keys, key) ? keys[key] : undefined;
      if (values?.test(value)) return [[key, value]];
      if (values) {
        const words = values.source.match(/\((.*)\)/)?.[1].replaceAll("|", ", ");
        const advice = words ? `. It takes ${words}` : "";
        this.complain(`"${value}" is not a value of ${key}${advice}`, index + 1);
      } else if (line.trim()) {
        const names = Object.keys(keys).join(", ");
        this.complain(`"${line}" must start with one of ${names}, and a colon`, index + 1);
      }
      return [];
    });
  }

  /** @param {import("marked").Token[]} tokens */
  html(tokens) {
    for (const message of disappointments(tokens)) this.complain(message);
    return markdown.parser(tokens);
  }

  /** @param {string} message */
  complain(message, linesBelow = 0) {
    this.chapter.mistakes.push({ line: this.line + linesBelow, message });
  }
}
