// Decides when the engine takes over.

import { downloadEngine, downloadParts, importGlue } from "./download.js";
import { edited, isFresh } from "./first-screen.js";
import { askForText, embedded, reportSize, tellParent } from "./frame.js";
import { linkArrivals, say, takeOver } from "./instance.js";

/** Parts that are there this many milliseconds into the visit are not shown as loading. */
const GRACE = 300;

/** The part that reads links and drafts. */
const LINK_PART = 2;

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

/**
 * Adds each part to `arrived`, in order, and says when one is late.
 *
 * @param {WebAssembly.Module[]} arrived
 */
function gatherParts(arrived) {
  /** @type {HTMLElement | undefined} */
  let notice;
  /** @type {(_: unknown) => void} */
  let fail = () => {};
  const failed = new Promise((resolve) => (fail = resolve));
  const downloads = downloadParts(() => {
    notice ??= say("A part of argvlens has not loaded, so some results are missing. Trying again…");
    notice.classList.add("late");
    fail(null);
  });
  const inOrder = async () => {
    for (const download of downloads) {
      arrived.push(await download);
      linkArrivals();
    }
    notice?.remove();
  };
  const all = inOrder();
  return {
    linkReader: downloads[LINK_PART - 1],
    all,
    allOrFailed: Promise.race([all, failed]),
  };
}

async function start() {
  const [module, given] = await Promise.all([
    downloadEngine(),
    askForText(),
    importGlue(0),
    parsed,
  ]);
  const screen = document.getElementById("first-screen") ?? document.createElement("div");
  /** @type {WebAssembly.Module[]} */
  const parts = [];
  const { linkReader, all, allOrFailed } = gatherParts(parts);
  const grace = new Promise((resolve) => setTimeout(resolve, GRACE - performance.now()));
  if (isFresh && screen.isConnected) {
    // The sample's result is on the page already, and only the whole engine can give it again.
    await Promise.race([allOrFailed, edited.then(() => grace)]);
  } else {
    screen.replaceChildren();
    await linkReader;
    // An embed has its code block to show meanwhile.
    await (embedded ? allOrFailed : Promise.race([all, grace]));
  }
  await takeOver({ module, parts, given }, screen);
  if (embedded) return reportSize();
  await all;
  // Without a worker the page still runs; it only needs the network to load.
  navigator.serviceWorker?.register("sw.js").catch(() => {});
}

/** @param {string} message */
async function refuse(message) {
  await parsed;
  say(message);
  tellParent({ argvlens: "failed" });
}

if (typeof WebAssembly === "object") {
  start().catch(() =>
    refuse("argvlens could not start its WebAssembly engine. Check the connection, and reload."),
  );
} else {
  refuse("argvlens needs WebAssembly, which this browser lacks or has turned off.");
}
