// Reads the examples and lessons in `public/`, whose format `docs/lessons.md` describes, into the
// data of `web/state/src/content.rs`.

import { readdir, readFile } from "node:fs/promises";
import { marked } from "marked";

/**
 * @typedef {Record<string, string>} Scene What to load and show: `input`, `rules` and `SETTINGS`.
 * @typedef {{ title: string, html: string, scene: Scene, task: string[][], solution: Scene }} Page
 * @typedef {{ name: string, title: string, pages: Page[] }} Chapter
 */

const SETTINGS = ["flags", "step", "half", "view", "tab", "line", "pass", "versus", "follow"];
const CHECKS = ["fires", "never", "has", "lacks", "verdict", "keeps"];
const TEXTS = new Map([
  ["mir", "input"],
  ["llvm", "input"],
  ["tablegen", "rules"],
]);

export async function readContent() {
  const examples = await readFolder("public/examples");
  const lessons = await readFolder("public/lessons");
  for (const { name, pages } of lessons) {
    if (!pages.at(-1)?.task.length) throw new Error(`the lesson ${name} must end with a task`);
    // A page keeps the text and flags of the one before, so that any page can be opened first.
    pages.reduce((previous, page) => {
      const { input = "", rules = "", flags = "" } = previous.scene;
      page.scene = { input, rules, flags, ...page.scene };
      return page;
    });
  }
  return { examples, lessons };
}

/** @param {string} folder */
async function readFolder(folder) {
  const files = (await readdir(folder)).filter((file) => file.endsWith(".md")).sort();
  return Promise.all(
    files.map(async (file) => parseChapter(file, await readFile(`${folder}/${file}`, "utf8"))),
  );
}

/** @type {(file: string, markdown: string) => Chapter} */
function parseChapter(file, markdown) {
  /** @type {Chapter} */
  const chapter = { name: file.replace(/^\d+-|\.md$/g, ""), title: "", pages: [] };
  for (const token of marked.lexer(markdown)) {
    const page = chapter.pages.at(-1);
    if (token.type === "heading" && token.depth === 1) {
      chapter.title = token.text;
    } else if (token.type === "heading" && token.depth === 2) {
      chapter.pages.push({ title: token.text, html: "", scene: {}, task: [], solution: {} });
    } else if (page && token.type === "code" && token.lang !== "text") {
      addBlock(page, token.lang ?? "", token.text, file);
    } else if (page) {
      page.html += marked.parser([token]);
    }
  }
  return chapter;
}

/** @type {(page: Page, info: string, text: string, file: string) => void} */
function addBlock(page, info, text, file) {
  const [language, role] = info.split(" ");
  const scene = role === "solution" ? page.solution : page.scene;
  const field = TEXTS.get(language);
  if (field) scene[field] = text && `${text}\n`;
  else if (language === "set")
    Object.assign(scene, Object.fromEntries(pairs(text, SETTINGS, file)));
  else if (language === "task") page.task = pairs(text, CHECKS, file);
  else throw new Error(`${file}: "${info}" is not a kind of block`);
}

/** @type {(text: string, keys: string[], file: string) => string[][]} */
function pairs(text, keys, file) {
  return text.split("\n").map((line) => {
    const [, key, value] = line.match(/^(\w+):\s*(.*)$/) ?? [];
    if (!keys.includes(key)) throw new Error(`${file}: "${line}" must start with one of ${keys}`);
    return [key, value];
  });
}
