// A host on loopback that sends the site compressed, with all answers sharing one slow line.

import { readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { compressed } from "../downloads.js";
import { listen, SITE, TYPES } from "../harness.js";

const BYTES_PER_MILLISECOND = 20_000_000 / 8 / 1000;
const ROUND_TRIP = 20;
const PACKET = 16_384;

export async function serveSlowly() {
  const files = (await readdir(SITE, { recursive: true })).filter((file) => extname(file));
  await Promise.all(files.map(compressed));
  let freeAt = 0;
  const server = createServer(async (request, response) => {
    const file = request.url?.slice(1) || "index.html";
    const body = await compressed(file).catch(() => undefined);
    if (!body) return void response.writeHead(404).end();
    await setTimeout(ROUND_TRIP);
    response.writeHead(200, { "content-type": TYPES.get(extname(file)), "content-encoding": "br" });
    let sentAt = performance.now();
    for (let start = 0; start < body.length; start += PACKET) {
      const packet = body.subarray(start, start + PACKET);
      // By the plan and not the clock, so that a timer that is late does not slow the line.
      sentAt = Math.max(freeAt, sentAt) + packet.length / BYTES_PER_MILLISECOND;
      freeAt = sentAt;
      await setTimeout(Math.max(0, sentAt - performance.now()));
      response.write(packet);
    }
    response.end();
  });
  return listen(server);
}
