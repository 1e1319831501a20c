// Reads the examples and lessons in `public/`. A mistake in one stops the build.

import { readdir, readFile } from "node:fs/promises";
import { readLesson, readTopic } from "../web/lessons/chapter.js";

export async function readContent() {
  const examples = await readFolder("public/examples", readTopic);
  const lessons = await readFolder("public/lessons", readLesson);
  return { examples, lessons };
}

/**
 * @param {string} folder
 * @param {typeof readTopic} read
 */
async function readFolder(folder, read) {
  const chapters = [];
  for (const file of (await readdir(folder)).filter((it) => it.endsWith(".md")).sort()) {
    const path = `${folder}/${file}`;
    const chapter = read(file.replace(/^\d+-|\.md$/g, ""), await readFile(path, "utf8"));
    const mistakes = chapter.mistakes.map(({ line, message }) => `${path}:${line}: ${message}`);
    if (mistakes.length) throw new Error(mistakes.join("\n"));
    chapters.push(chapter);
  }
  return chapters;
}
