// An author's lesson travels in its own address, as base64url of its deflated Markdown.

import { readLesson } from "./chapter.js";

const MOST_BYTES = 256 << 10;
const TOO_LARGE = `a lesson may have at most ${MOST_BYTES >> 10} KiB.`;

/** @param {string} text */
export async function pack(text) {
  const blob = new Blob([text]);
  if (blob.size > MOST_BYTES) throw new Error(TOO_LARGE);
  const deflated = blob.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
export async function unpack(packed) {
  const text = await inflate(packed).catch(() => {
    throw new Error("this lesson is damaged or cut short. Ask for it again.");
  });
  if (text === undefined) throw new Error(TOO_LARGE);
  const lesson = readLesson(packed, text);
  if (!lesson.pages.length) throw new Error('the lesson has no page. Each starts with "## Title".');
  return lesson;
}

/** Gives up once it is past the limit. @param {string} packed */
async function inflate(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const deflated = new Blob([Uint8Array.from(binary, (it) => it.charCodeAt(0))]);
  const reader = deflated.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const parts = [];
  for (let size = 0; size <= MOST_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).text();
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return undefined;
}
