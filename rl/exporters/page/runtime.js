// Getting Pyodide's files: out of the page if it holds them, and otherwise from Pyodide's own address.

import { PYODIDE } from "./pyodide.js";

/** Gives {files, packageList}, with an ArrayBuffer for each file's name. */
export async function getRuntime() {
  const named = async ([name, file]) => [name, await (file.gzipped ? unzipped(file.gzipped) : fetched(file))];
  const files = await Promise.all(Object.entries(PYODIDE.files).map(named));
  return { files: Object.fromEntries(files), packageList: PYODIDE.package_list };
}

function unzipped(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** The browser checks the hash, and gives a script no way to tell a mismatch from a failure of the network. */
async function fetched({ address, integrity }) {
  try {
    const response = await fetch(address, { integrity, credentials: "omit", referrerPolicy: "no-referrer" });
    return await response.arrayBuffer();
  } catch {
    throw new Error(
      `This page needs ${address} to run the game's rules. It could not be fetched, or it failed its check against ` +
        "the page's hash and was refused. Go online and reload, or ask for a page that was exported with --runtime.",
    );
  }
}
