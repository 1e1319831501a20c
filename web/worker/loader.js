// A worker's script. `web/messages/src/protocol.rs` says what it and the page send each other.
//
// The engine comes in two parts, which `scripts/split.js` cuts. Each function of the rest starts
// as a placeholder in the last table of the first part, and linking the rest overwrites them all.

importScripts("worker.js");

let first;
let isLinked = false;

self.PLACEHOLDERS = new Proxy({}, { get: (_, index) => callInRest.bind(null, Number(index)) });

self.onmessage = ({ data }) => {
  if (data instanceof Uint8Array) {
    postMessage(wasm_bindgen.respond(data) ?? "it did not understand the page");
    wasm_bindgen.tidy_up();
  } else if (first) {
    link(data);
  } else {
    start(data);
  }
};

async function start(module) {
  try {
    first = await wasm_bindgen({ module_or_path: module });
    postMessage(null);
  } catch {
    postMessage("it could not be loaded");
  }
}

function link(rest) {
  if (!isLinked) new WebAssembly.Instance(rest, { primary: first });
  isLinked = true;
}

/** The engine is in the middle of a call, which cannot yield. So this waits for the download. */
function callInRest(index, ...args) {
  const rest = downloadRest();
  link(rest);
  postMessage(rest);
  const table = Object.values(first).findLast((it) => it instanceof WebAssembly.Table);
  return table.get(index)(...args);
}

function downloadRest() {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", "worker_rest.wasm", false);
    request.responseType = "arraybuffer";
    request.send();
    return new WebAssembly.Module(request.response);
  } catch (error) {
    postMessage(
      "a part of it could not be downloaded (if the site has been updated, reload the page)",
    );
    throw error;
  }
}
