// Deno runs this in a folder that has Pyodide, these files and the sources. It leaves what `bytecode.py` makes.

import { loadPyodide } from "./pyodide.mjs";

try {
  const pyodide = await loadPyodide({
    indexURL: Deno.cwd(),
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" }, // smaller, and the same each time
  });
  pyodide.unpackArchive(Deno.readFileSync("sources.zip"), "zip", { extractDir: "/game" });
  for (const name of ["bytecode.py", "sitecustomize.py"]) pyodide.FS.writeFile(name, Deno.readFileSync(name));
  Deno.writeFileSync("built.zip", pyodide.runPython("import bytecode; bytecode.built()").toJs());
} catch (error) {
  console.error(String(error));
  Deno.exit(1);
}
