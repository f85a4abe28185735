// Measurements in Chromium. Times are taken inside the page, so the driver's own delay is left out.

import { median, sample } from "./figures.js";

const TEN_MEGABITS = {
  offline: false,
  latency: 20,
  downloadThroughput: 1_250_000,
  uploadThroughput: 1_250_000,
};
/** Milliseconds between a paint and the next key, as for a very fast typist. */
const KEY_PAUSE = 50;
/** Calls before an engine is timed, and calls that are timed. They are the same for each engine. */
const [WARM_CALLS, TIMED_CALLS] = [300, 200];
const RESULT = "ol li, ul li";

/** Runs `work` on a page with an empty cache. */
export async function visit(browser, work) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  await page.addInitScript((selector) => {
    window.firstResult = new Promise((resolve, reject) => {
      const look = () => document.querySelector(selector) && resolve(performance.now());
      addEventListener("error", (event) => reject(event.error));
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    });
    window.painted = () =>
      new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }, RESULT);
  const result = await work(page);
  await context.close();
  return result;
}

/** From navigation to the paint of the first result. */
export async function firstResult(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  return page.evaluate(
    async () => (await window.firstResult, await window.painted(), performance.now()),
  );
}

/** From navigation to the whole engine. */
export async function open(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  const ready = await page.waitForFunction(
    () => document.querySelector("#Share:enabled") && performance.now(),
  );
  return ready.jsonValue();
}

/** From navigation to the argv of a line that is pasted as soon as there is an editor. */
export async function ownResult(page, url) {
  await firstResult(page, url);
  await page.locator("#input").fill("echo pasted");
  const shown = await page.waitForFunction(
    () =>
      [...document.querySelectorAll("li")].some((item) => item.textContent === "pasted") &&
      performance.now(),
  );
  return shown.jsonValue();
}

export async function coldStart(browser, url, measure) {
  const once = async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Network.emulateNetworkConditions", TEN_MEGABITS);
    return measure(page, url);
  };
  return median(await sample(7, () => visit(browser, once)));
}

/** Makes our engine `window.engine`, as a peer's page does with its own. */
export function exposeEngine(page) {
  return page.evaluate(async () => {
    const glue = await import(`./${document.querySelector("script[data-glue]").dataset.glue}#0`);
    Object.assign(window, { engine: glue.engine, memory: (await glue.default()).memory });
  });
}

/** The mean time of a call. One that traps is left out, and so is the first on the next instance. */
export async function engineTime(page, texts) {
  await page.waitForFunction(() => window.engine);
  return page.evaluate(
    async ([texts, warm, timed]) => {
      const times = [];
      for (let call = 0; times.length < warm + timed; call++) {
        const start = performance.now();
        try {
          await window.engine(texts[call % texts.length]);
          times.push(performance.now() - start);
        } catch {
          await window.renew();
          await window.engine(texts[0]);
        }
      }
      return times.slice(warm).reduce((sum, time) => sum + time) / timed;
    },
    [texts, WARM_CALLS, TIMED_CALLS],
  );
}

/** The mean time from replacing the whole text to the updated DOM, with a paint between two. */
export function replacementTime(page, texts) {
  return page.evaluate(
    async ([texts, warm, timed]) => {
      const editor = document.querySelector("textarea");
      const times = [];
      for (let call = 0; call < warm + timed; call++) {
        editor.value = texts[call % texts.length];
        const start = performance.now();
        editor.dispatchEvent(new InputEvent("input", { bubbles: true }));
        // Yew renders in a microtask.
        for (let turn = 0; turn < 10; turn++) await null;
        times.push(performance.now() - start);
        await window.painted();
      }
      return times.slice(warm).reduce((sum, time) => sum + time) / timed;
    },
    [texts, WARM_CALLS, TIMED_CALLS],
  );
}

export async function engineMemory(page) {
  return `${((await page.evaluate(() => window.memory.buffer.byteLength)) / 1e6).toFixed(1)} MB`;
}

/** Pastes over everything. Gives the time to the painted result, and the longest task meanwhile. */
export function paste(page, text) {
  return page.evaluate(async (text) => {
    const editor = document.querySelector("textarea");
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    editor.focus();
    editor.select();
    const start = performance.now();
    if (
      editor.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      )
    ) {
      editor.value = text;
      editor.dispatchEvent(
        new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }),
      );
    }
    let [blocked, last] = [0, start];
    do {
      await window.painted();
      blocked = Math.max(blocked, performance.now() - last);
      last = performance.now();
    } while (document.querySelector("[aria-busy=true]"));
    return { total: last - start, blocked };
  }, text);
}

/** Types real keys after the first `anchor`. Gives each one's time to the DOM, and to the paint. */
export async function keystrokes(page, anchor, count) {
  await page.evaluate((anchor) => {
    const editor = document.querySelector("textarea");
    const at = editor.value.indexOf(anchor) + anchor.length;
    editor.focus();
    editor.setSelectionRange(at, at);
    if (window.keys) return;
    let key;
    const start = () => {
      const own = (key = { start: performance.now() });
      window.keys = window
        .painted()
        .then(() => ({ dom: own.dom, paint: performance.now() - own.start }));
    };
    // Yew renders in a microtask, which runs before the event reaches the window.
    addEventListener("input", () => (key.input = performance.now()), true);
    addEventListener("input", () => key.input && (key.dom = performance.now() - key.input));
    addEventListener("keydown", start, true);
    addEventListener("paste", () => (key = {}), true);
  }, anchor);
  const keys = await sample(count, async (index) => {
    await page.waitForTimeout(KEY_PAUSE);
    await page.keyboard.press(index % 8 < 4 ? "x" : "Backspace");
    return page.evaluate(() => window.keys);
  });
  return { dom: keys.map((key) => key.dom), paint: keys.map((key) => key.paint) };
}

/** From a click on the first button with this label to the paint after it. */
export function click(page, label) {
  return page.evaluate(async (label) => {
    const start = performance.now();
    [...document.querySelectorAll("button")]
      .find((button) => button.textContent.startsWith(label))
      .click();
    await window.painted();
    return performance.now() - start;
  }, label);
}

/** The engine's memory, the JavaScript heap and the DOM's size, after `count` more edits. */
export async function memoryAfter(page, count) {
  const wasm = await page.evaluate(async (count) => {
    const editor = document.querySelector("textarea");
    const text = editor.value;
    for (let edit = 0; edit < count; edit++) {
      editor.value = text.replace("psql", `psql -p ${edit}`);
      editor.dispatchEvent(new InputEvent("input", { inputType: "insertText", bubbles: true }));
      await (edit % 100 ? null : window.painted());
    }
    editor.value = text;
    return window.memory.buffer.byteLength;
  }, count);
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  return `${(wasm / 1e6).toFixed(1)} MB wasm, ${(usedSize / 1e6).toFixed(1)} MB JavaScript`;
}
