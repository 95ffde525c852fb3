// Starts Pyodide from the files that the page sends, and then passes messages on.

const START = `
from sitecustomize import unpack
from questwright.export.player.device import Device

lambda post: Device(post, before_bots=lambda: unpack("/numpy.xz"))
`;

const early = [];
const streamOf = async (address) => (await fetch(address)).body.pipeThrough(new DecompressionStream("gzip"));
const responseOf = async (address, type) => new Response(await streamOf(address), { headers: { "Content-Type": type } });
const addressOf = async (address, type) => URL.createObjectURL(await (await responseOf(address, type)).blob());
const bytesOf = async (address) => address && new Uint8Array(await (await fetch(address)).arrayBuffer());

async function start(files) {
  const [loader, runtime, stdLibURL, code, numpy] = await Promise.all([
    addressOf(files["pyodide.mjs"], "text/javascript"),
    addressOf(files["pyodide.asm.mjs"], "text/javascript"),
    addressOf(files["boot.zip"], "application/zip"),
    bytesOf(files["code.xz"]),
    bytesOf(files["numpy.xz"]),
  ]);
  // Pyodide has no setting for where its WebAssembly comes from.
  const usualFetch = fetch;
  self.fetch = (address) => (String(address).endsWith(".wasm") ? responseOf(files["pyodide.asm.wasm"], "application/wasm") : usualFetch(address));
  const pyodide = await (await import(loader)).loadPyodide({
    indexURL: "file:///pyodide/",
    stdLibURL,
    createPyodideModule: (await import(runtime)).default,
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
  start(files).catch((error) => postMessage(JSON.stringify({ kind: "fault", text: String(error) })));
};
