// Starts Pyodide from the files that the page sends, and then passes messages on.

const START = `
from sitecustomize import unpack
from questwright.export.player.device import Device

lambda post: Device(post, before_bots=lambda: unpack("/numpy.xz"))
`;

const HOME = "file:///pyodide/";

const early = [];
const streamOf = async (address) => (await fetch(address)).body.pipeThrough(new DecompressionStream("gzip"));
// Only WebAssembly minds its type.
const responseOf = async (address) => new Response(await streamOf(address), { headers: { "Content-Type": "application/wasm" } });
// WebKit lets this worker load no blob.
const moduleOf = async (address) => import(`data:text/javascript,${encodeURIComponent(await (await responseOf(address)).text())}`);
const bytesOf = async (address) => address && new Uint8Array(await (await fetch(address)).arrayBuffer());

async function start(files) {
  const [{ loadPyodide }, { default: createPyodideModule }, code, numpy] = await Promise.all([
    moduleOf(files["pyodide.mjs"]),
    moduleOf(files["pyodide.asm.mjs"]),
    bytesOf(files["code.xz"]),
    bytesOf(files["numpy.xz"]),
  ]);
  // Pyodide asks for the rest of its files by their addresses.
  const usualFetch = fetch;
  self.fetch = (address) => (String(address).startsWith(HOME) ? responseOf(files[String(address).slice(HOME.length)]) : usualFetch(address));
  const pyodide = await loadPyodide({
    indexURL: HOME,
    stdLibURL: `${HOME}boot.zip`,
    createPyodideModule,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    fsInit(disk) {
      disk.writeFile("/code.xz", code);
      if (numpy) disk.writeFile("/numpy.xz", numpy);
    },
  });
  const device = pyodide.runPython(START)((text) => postMessage(text));
  onmessage = ({ data }) => device.hear(data);
  for (const message of early) device.hear(message);
  await device.run();
}

onmessage = ({ data: files }) => {
  onmessage = ({ data }) => early.push(data);
  start(files);
};
onunhandledrejection = ({ reason }) => postMessage(JSON.stringify({ kind: "fault", text: String(reason) }));
