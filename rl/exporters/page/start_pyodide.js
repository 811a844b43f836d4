// Starting Pyodide in a worker, from files that are already in memory.

const FOLDER = "pyodide:/"; // which is no address, so that nothing can be fetched from it

export async function startPyodide({ files, packageList }) {
  const imported = (name) => import(URL.createObjectURL(new Blob([files[name]], { type: "text/javascript" })));
  // Pyodide fetches its other two files itself, and takes them in no other way.
  globalThis.fetch = async (address) => {
    const file = files[`${address}`.slice(FOLDER.length)];
    return new Response(file, { headers: { "Content-Type": "application/wasm" } });
  };
  // Chromium starts no module worker in a page from disk. Pyodide refuses any other kind, which it knows by this.
  globalThis.importScripts = undefined;
  const { loadPyodide } = await imported("pyodide.mjs");
  const { default: createPyodideModule } = await imported("pyodide.asm.mjs");
  return loadPyodide({ indexURL: FOLDER, lockFileContents: packageList, createPyodideModule });
}
