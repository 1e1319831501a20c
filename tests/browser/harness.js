// Serves the built site under a sub-path on loopback, and drives it in Chromium.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core" */

export const SITE = process.env.GISEL_SITE ?? "dist";
export const PRELEGALIZER = "-run-pass=aarch64-prelegalizer-combiner";
/** An example of MIR, under the prelegalizer combiner of LLVM 22. Most tests start from it. */
export const COMBINES = "#example/combines/1";
const PATIENCE = Number(process.env.GISEL_PATIENCE ?? 60_000);
const SUB_PATH = "/some/where/";
export const TYPES = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
  [".json", "application/json"],
  [".svg", "image/svg+xml"],
  [".wasm", "application/wasm"],
]);

/** @param {(path: string) => Promise<string | Buffer>} read */
export function serve(read, statusOfFailure = 404) {
  const server = createServer(async (request, response) => {
    const path = (request.url ?? "/").replace(/\?.*/, "").replace(/\/$/, "/index.html");
    const body = await read(path).catch(() => undefined);
    const headers = { "content-type": TYPES.get(extname(path)) ?? "" };
    response.writeHead(body ? 200 : statusOfFailure, headers);
    response.end(body);
  });
  return listen(server);
}

/** Its origin. @param {import("node:http").Server} server */
export async function listen(server) {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  server.unref();
  return `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
}

/** The site's address. @param {(file: string) => Promise<Buffer>} read */
export async function serveSite(
  read = (file) => readFile(`${SITE}/${file}`),
  statusOfFailure = 404,
) {
  const origin = await serve(async (path) => {
    assert(path.startsWith(SUB_PATH) && !path.includes(".."));
    return read(path.slice(SUB_PATH.length));
  }, statusOfFailure);
  return origin + SUB_PATH;
}

export async function launch() {
  const url = await serveSite();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const origins = [new URL(url).origin];
  /** @type {string[]} Console errors, and requests to other origins. */
  const complaints = [];

  /** A visitor with storage of their own. @param {BrowserContextOptions} options */
  async function visitor(options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => complaints.push(String(error.error())));
    context.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
    context.on("request", (request) => {
      if (!origins.includes(new URL(request.url()).origin)) complaints.push(request.url());
    });
    return context;
  }

  /** @type {(address?: string, context?: BrowserContext) => Promise<Playground>} */
  async function open(address = COMBINES, context = undefined) {
    const playground = new Playground(await (context ?? (await visitor())).newPage());
    await playground.page.goto(new URL(address, url).href);
    await playground.settled();
    return playground;
  }

  /** Ends every visit, and fails if any of them went wrong. */
  async function reset() {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(complaints.splice(0), []);
  }

  return { url, origins, complaints, visitor, open, reset, close: () => browser.close() };
}

/** One tab, in the words of its user. */
export class Playground {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.title = page.locator(".detail .heading");
    this.diff = page.locator(".diff");
    this.steps = page.getByRole("listbox", { name: "Steps" });
    this.facts = page.locator(".facts");
    this.input = page.getByRole("textbox", { name: "Input", exact: true });
    this.rules = page.getByRole("textbox", { name: "Rules", exact: true });
    this.sheet = page.getByRole("dialog");
    this.alert = page.getByRole("alert");
    this.toast = page.locator(".toast");
    this.functions = page.getByRole("combobox", { name: "Function" });
    this.proposals = page.getByRole("checkbox", { name: "Proposals" });
    this.lineage = page.getByRole("region", { name: "Lineage" });
    this.drafts = page.locator(".draft:not(.deleted)");
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {(string | RegExp)[]} names */
  async press(...names) {
    for (const name of names) await this.button(name).first().click();
  }

  settled() {
    return this.page.locator("main:not([aria-busy=true])").waitFor();
  }

  async judged() {
    await this.settled();
    await this.page.locator(".tally", { hasNotText: "to check" }).waitFor();
  }

  /** Replaces an editor's text through the clipboard. @param {string} text */
  async paste(text, editor = this.input) {
    await editor.focus();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
    await this.settled();
  }

  /** Types key by key at the start or the end of an editor. @param {string} text */
  async type(text, where = "End", editor = this.input) {
    await editor.press(`ControlOrMeta+${where}`);
    await this.page.keyboard.type(text);
  }

  /** All of a short text, since an editor draws only the lines in sight. */
  async text(editor = this.input) {
    const lines = editor.locator(".cm-line:not(:has(.cm-placeholder))");
    return (await lines.allTextContents()).join("\n");
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Opens them all at once. @param {Record<string, string | Buffer>} contents By name. */
  async openFiles(contents) {
    const files = Object.entries(contents).map(([name, content]) => {
      return { name, mimeType: "text/plain", buffer: Buffer.from(content) };
    });
    await this.page.locator(".source input[type=file]").setInputFiles(files);
  }

  /** Waits until a button is pressed, or is not. @param {string} name */
  isPressed(name, pressed = true) {
    return this.page.getByRole("button", { name, exact: true, pressed }).first().waitFor();
  }

  /** A pass's switch in the strip. @param {string} label */
  pass(label, checked = /** @type {boolean | undefined} */ (undefined)) {
    return this.page.getByRole("checkbox", { name: `Run ${label}`, exact: true, checked });
  }

  /** How many drafts the menu lists. */
  async draftCount() {
    await this.press("Drafts");
    await this.button(/^New draft/).waitFor();
    const count = await this.drafts.count();
    await this.page.keyboard.press("Escape");
    return count;
  }

  /** @param {string} text */
  clickLine(text) {
    return this.input.locator(".cm-line", { hasText: text }).first().click();
  }

  /** @param {string} name */
  async goTo(name) {
    await this.steps.getByRole("option", { name }).first().click();
    await shows(this.title, name);
  }

  /**
   * Back is -1 and forward is 1. Playwright's own `goBack` may not yet know of the latest entry.
   * @param {number} entries
   */
  travel(entries) {
    return this.page.evaluate((entries) => {
      history.go(entries);
      return new Promise((resolve) => addEventListener("popstate", () => resolve(undefined)));
    }, entries);
  }

  /** The text in the dialog, which is then closed. */
  async take() {
    const text = await this.sheet.getByRole("textbox").inputValue();
    await this.page.keyboard.press("Escape");
    return text;
  }
}

/** @type {(locator: Locator, text: string | RegExp) => Promise<void>} */
export const shows = (locator, text) => locator.filter({ hasText: text }).first().waitFor();

/** @type {(locator: Locator, text: string | RegExp) => Promise<void>} */
export const lacks = (locator, text) => locator.filter({ hasNotText: text }).first().waitFor();

/** Waits until the middle of an element is on the screen, with nothing over it. @param {Locator} locator */
export async function inSight(locator) {
  const isSeen = (/** @type {Element} */ element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  await until(() => locator.first().evaluate(isSeen), `${locator} is out of sight`);
}

/** @type {(holds: () => Promise<boolean>, otherwise: string) => Promise<void>} */
export async function until(holds, otherwise) {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert(Date.now() < deadline, otherwise);
    await setTimeout(50);
  }
}

/** A function with these instructions. @type {(name: string, lines: string[]) => string} */
export const mir = (name, lines) =>
  `---\nname: ${name}\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join("")}...\n`;

export const NEGATE = mir("negate", [
  "%x:_(s32) = COPY $w0",
  "%m:_(s32) = G_CONSTANT i32 -1",
  "%r:_(s32) = nuw G_MUL %x, %m",
  "$w0 = COPY %r(s32)",
]);

/** @type {(name: string, match: string, apply: string) => string} */
export const rule = (name, match, apply) =>
  `def ${name} : GICombineRule<(defs root:$r),\n  (match (${match})),\n  (apply (${apply}))>;\n`;

export const PHONE = { viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true };

/** Launches for one file of tests, and checks after each that nothing went wrong. */
export async function suite() {
  const { after, afterEach } = await import("node:test");
  const site = await launch();
  afterEach(site.reset);
  after(site.close);
  return site;
}
