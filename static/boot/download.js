// Downloads the engine and its parts. Each name holds a hash of the content, and the page lists them
// all, so parts of two releases never meet.

const script = /** @type {HTMLElement} */ (document.currentScript);
const { glue = "", engine = "", parts = "" } = script.dataset;
const partFiles = parts.split(" ").filter(Boolean);
/** Milliseconds before a part is asked for again. The wait doubles up to the longest. */
const [FIRST_WAIT, LONGEST_WAIT] = [500, 8000];

/** With more downloads at a time, a part that is needed early would arrive with the last. */
const AT_A_TIME = 3;

/** @param {Response} response */
async function compile(response) {
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Any cached copy is right, unless it is of an error. @param {string} file */
function downloadModule(file) {
  /** @param {RequestCache} cache */
  const attempt = (cache) => fetch(file, { cache }).then(compile);
  return attempt("force-cache").catch(() => attempt("reload"));
}

export function downloadEngine() {
  return downloadModule(engine);
}

/** The glue holds on to its instance, so each needs its own copy. @param {number} instance */
export async function importGlue(instance) {
  const address = new URL(`${glue}#${instance}`, location.href).href;
  try {
    return await import(address);
  } catch {
    // A failed import is remembered by its address, so the second try has another.
    await (await fetch(glue, { cache: "reload" })).blob();
    return import(`${address}-again`);
  }
}

/**
 * Asks for every part, whatever the text is, and goes on asking for any that fails.
 *
 * @param {() => void} failed
 * @returns {Promise<WebAssembly.Module>[]}
 */
export function downloadParts(failed) {
  /** Each settles when a part has arrived, or has failed once. @type {Promise<unknown>[]} */
  const tried = [];
  return partFiles.map((file, index) => {
    const turn = Promise.resolve(tried[index - AT_A_TIME]);
    const first = turn.then(() => downloadModule(file));
    tried.push(first.catch(() => {}));
    return first.catch(() => downloadAgain(file, failed));
  });
}

/** @param {string} file @param {() => void} failed */
async function downloadAgain(file, failed) {
  for (let wait = FIRST_WAIT; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    failed();
    await new Promise((resolve) => setTimeout(resolve, wait));
    const part = await downloadModule(file).catch(() => undefined);
    if (part) return part;
  }
}
