// A lesson's Markdown as HTML. Anyone may have written it, so its own HTML stays text, it names
// nothing to fetch, and its links lead only to the web or within the playground.

import { Marked } from "marked";

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"']/g, (it) => `&#${it.charCodeAt(0)};`);

/** @param {string} href */
const isAllowed = (href) => /^(https?:\/\/|#)/.test(href);

export const markdown = new Marked({
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ text }) => escaped(text),
    link({ href, tokens }) {
      const label = this.parser.parseInline(tokens);
      if (!isAllowed(href)) return label;
      const target = href.startsWith("#") ? "" : ' target="_blank" rel="noopener noreferrer"';
      return `<a href="${escaped(href)}"${target}>${label}</a>`;
    },
  },
});

/**
 * What the author may have meant to be more than text.
 * @param {import("marked").Token[]} tokens
 */
export function disappointments(tokens) {
  /** @type {Set<string>} */
  const found = new Set();
  markdown.walkTokens(tokens, (token) => {
    if (token.type === "image") found.add("an image is not fetched, and shows as its description");
    if (token.type === "link" && !isAllowed(token.href)) {
      found.add("a link must start with https://, http:// or #");
    }
    if (token.type === "text" && !token.tokens && /<\/?[a-z][^<>]*>/i.test(token.raw)) {
      found.add("HTML shows as text. Put code between backquotes");
    }
  });
  return [...found];
}
