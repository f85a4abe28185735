// The first screen, and the parts of the engine as they arrive.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { App, CARDS, DIST, PIPEFAIL, expect, paste, test } from "./support.js";

/** @import { Site } from "./support.js" */

const ENGINE = /argvlens-\w+\.wasm$/;
const PARTS = /part\d+-\w+\.wasm$/;
const TERRAFORM = 'provisioner "local-exec" {\n  command = "echo from terraform"\n}\n';

/** Keeps the matching files back. Gives the function that lets them go. @param {Site} site @param {RegExp} files */
function hold(site, files) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(null)));
  site.faults.set(files, async (request, response) => {
    await released;
    response.end(readFileSync(join(DIST, basename(request.url ?? ""))));
  });
  return release;
}

test("the first screen is what the engine then shows @firefox", async ({ page, site }) => {
  const release = hold(site, ENGINE);
  const app = new App(page);
  const shown = async () => [
    await app.editor.inputValue(),
    await page.locator("main").innerText(),
    ...(await Promise.all(CARDS.map((card) => app.region(card).boundingBox()))),
  ];
  await page.goto(site.url);
  await expect(app.editor).toHaveValue(PIPEFAIL);
  await expect(app.fix).toBeDisabled();
  const before = await shown();
  release();
  await expect(app.fix).toBeEnabled();
  expect(await shown()).toEqual(before);
});

test("what is typed before the engine arrives is kept, and answered @firefox", async ({
  page,
  site,
}) => {
  const release = hold(site, ENGINE);
  const app = new App(page);
  await page.goto(site.url);
  await app.editor.fill("echo erly");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
  await expect(app.runs.getByRole("list")).toHaveCount(0);
  await expect(app.fix).toBeHidden();
  release();
  await app.expectRun(["echo", "erly"]);
  await page.keyboard.type("a");
  await app.expectRun(["echo", "early"]);
  await expect(app.button("Share")).toBeEnabled();
  await page.reload();
  await app.expectRun(["echo", "early"]);
});

test("an early paste replaces the sample, with its carriage returns", async ({ page, site }) => {
  const release = hold(site, ENGINE);
  await page.goto(site.url);
  await paste(page, "echo one\r\necho two\r\n");
  await expect(new App(page).editor).toHaveValue("echo one\necho two\n");
  release();
  await expect(page.getByText("Its lines end in CRLF")).toBeVisible();
});

test("a link and a draft never show the sample", async ({ app, page, site }) => {
  await app.editor.fill("echo mine");
  const link = await app.link();
  await page.addInitScript(() => {
    const look = () => {
      if (document.getElementById("first-screen")?.checkVisibility()) window.name = "flashed";
      requestAnimationFrame(look);
    };
    look();
  });
  for (const address of [site.url, link]) {
    await page.goto("about:blank");
    await page.goto(address);
    await app.expectRun(["echo", "mine"]);
    expect(await page.evaluate(() => window.name)).toBe("");
  }
});

test("what runs comes first, and each card follows its part", async ({ page, site }) => {
  const [first, second] = [hold(site, /part[1-4]-/), hold(site, /part[5-9]-/)];
  const app = new App(page);
  await page.goto(site.url);
  for (const text of ["containers:\n- command: [echo, hi]\n", "sudo echo hi"]) {
    await app.editor.fill(text);
    await app.expectRun(["echo", "hi"]);
  }
  await expect(app.findings).not.toContainText("No findings");
  await expect(app.region("YAML")).toContainText("Loading");
  const places = () => Promise.all([app.runs, app.region("YAML")].map((it) => it.boundingBox()));
  const [runs, card] = await places();

  first();
  await expect(app.findings).toContainText("No findings");
  await expect(app.region("Ansible")).toContainText("echo hi");
  await expect(app.region("Puppet")).toContainText("Loading");
  expect(await places()).toMatchObject([runs, { x: card?.x, y: card?.y }]);

  await app.editor.fill(TERRAFORM);
  await expect(app.runs).toContainText("Loading the reader");
  await expect(app.runs.getByRole("list")).toHaveCount(0);
  second();
  await app.expectRun(["echo", "from", "terraform"]);
  await expect(app.region("Puppet")).toContainText("echo from terraform");
});

test("uncommon input waits for its code, and shows nothing wrong meanwhile", async ({
  page,
  site,
}) => {
  const release = hold(site, PARTS);
  const app = new App(page);
  await page.goto(site.url);
  const common = [
    'export A=hi; if [ -d /x ]; then for n in 1; do env B=1 echo "${A:-no}" | tee; done; fi',
    "    containers:\n    - command: [sh, -c, 'echo $(A)']\n      env: [{name: A, value: hi}]\n",
  ];
  const uncommon = [
    "$ echo 3",
    "```sh\necho 3\n```",
    "echo $((1 + 2))",
    "echo {3..3}",
    "v=3.0; echo ${v%.0}",
    "f() { echo $1; }; f 3",
    "containers:\n- command: [echo, 3]\n",
    '["echo", "3"]',
  ];
  for (const [index, text] of uncommon.entries()) {
    await app.editor.fill(common[index % common.length]);
    await app.expectRun(["echo", "hi"]);
    await app.editor.fill(text);
    await expect(app.runs).toContainText("Loading the reader");
  }
  release();
  await app.expectRun(["echo", "3"]);
});

test("the requests are the same whatever is pasted", async ({ browser, publish }) => {
  const lists = [];
  for (const text of ["ls -l", TERRAFORM]) {
    const [site, page] = [await publish(DIST), await browser.newPage({ serviceWorkers: "block" })];
    const release = hold(site, ENGINE);
    await page.goto(site.url);
    await new App(page).editor.fill(text);
    release();
    await expect(new App(page).button("Share")).toBeEnabled();
    lists.push(site.requests.filter((path) => PARTS.test(path)).sort());
    await page.close();
  }
  expect(lists[0].length).toBeGreaterThan(1);
  expect(lists[1]).toEqual(lists[0]);
});

test("a part that fails says so, and is tried again", async ({ page, site }) => {
  site.faults.set(/part5-/, (_, response) => response.writeHead(503).end());
  const app = new App(page);
  await page.goto(site.url);
  const notice = page.getByRole("alert").filter({ hasText: "has not loaded" });
  await expect(notice).toBeVisible();
  await app.editor.fill("echo meanwhile");
  await app.expectRun(["echo", "meanwhile"]);
  site.faults.clear();
  await expect(app.region("HCL heredoc")).toContainText("echo meanwhile");
  await expect(notice).toBeHidden();
});

test("what is typed while the engine draws its first view is kept", async ({ page, site }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "argvlensBoot", {
      configurable: true,
      set(value) {
        Object.defineProperty(window, "argvlensBoot", { value, writable: true });
        Object(document.querySelector("#first-screen textarea")).value = "echo late";
      },
    });
  });
  await page.goto(site.url);
  await new App(page).expectRun(["echo", "late"]);
});
