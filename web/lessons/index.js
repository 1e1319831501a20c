// What the page calls for an author's lesson. The Markdown reader is fetched only then.

const packing = () =>
  import("./packing.js").catch(() => {
    throw new Error("the reader of lessons could not be downloaded. Reload the page.");
  });

/** @param {string} text */
export const packLesson = async (text) => (await packing()).pack(text);

/** @param {string} packed */
export const unpackLesson = async (packed) => (await packing()).unpack(packed);
