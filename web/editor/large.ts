// Handles a text of megabytes in slices, so that no task holds up the page for long.

import type { Text } from "@codemirror/state";

const LARGE_TEXT = 1 << 20;

/** Runs one job at a time. A job yields wherever it may pause. */
export class Pacer {
  #timer = 0;
  #job?: Iterator<void>;

  /** Ends the last job. For a small text the new one runs whole, before this returns. */
  run(job: Iterator<void>, textLength: number, delay = 0) {
    clearTimeout(this.#timer);
    this.#job = job;
    const slice = () => {
      if (!job.next().done) this.#timer = window.setTimeout(slice);
    };
    if (textLength < LARGE_TEXT) this.finish();
    else this.#timer = window.setTimeout(slice, delay);
  }

  /** Does the rest of the job now. */
  finish() {
    clearTimeout(this.#timer);
    const job = this.#job;
    this.#job = undefined;
    while (job && !job.next().done);
  }
}

/** An edit leaves most parts of a document as they were, so it costs one part to encode again. */
const encodings = new WeakMap<Text, Uint8Array>();
const partsOf = (doc: Text) => doc.children ?? [doc];

function encoded(part: Text): Uint8Array {
  const bytes = encodings.get(part) ?? new TextEncoder().encode(part.toString());
  encodings.set(part, bytes);
  return bytes;
}

/** Makes the next `utf8Parts` quick. */
export function* encodeAhead(doc: Text): Generator<void> {
  for (const part of partsOf(doc).filter((part) => !encodings.has(part))) {
    encoded(part);
    yield;
  }
}

/** The document is these, with a line end between each two. */
export const utf8Parts = (doc: Text): Uint8Array[] => partsOf(doc).map(encoded);
