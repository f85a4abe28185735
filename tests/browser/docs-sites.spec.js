// Real documentation sites that embed the page from another origin. `scripts/test` builds them into
// target/sites, and names those it has built in SITES.

import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { App, ROOT, expect, test } from "./support.js";

/** @import { Page } from "@playwright/test" */

const TASK = '- name: Greet\n\n  command: echo "<b>" {{ who }}';

/**
 * How a reader turns each site dark, and whether it navigates without loading a page.
 *
 * @type {Record<string, { darken?: (page: Page) => Promise<void>, instant?: boolean }>}
 */
const GENERATORS = {
  mdbook: {
    async darken(page) {
      await page.getByRole("button", { name: "Change theme" }).click();
      await page.getByRole("menuitem", { name: "Coal" }).click();
    },
  },
  mkdocs: { instant: true, darken: (page) => page.getByTitle("Dark").click() },
  sphinx: {},
  docusaurus: {
    instant: true,
    darken: (page) => page.getByRole("button", { name: /dark and light mode/ }).click(),
  },
};

/** @param {string} folder @param {Record<string, string>} addresses */
function readdress(folder, addresses) {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/\.(html|js|xml)$/.test(name)) continue;
    let text = readFileSync(join(folder, name), "utf8");
    for (const [from, to] of Object.entries(addresses)) text = text.replaceAll(from, to);
    writeFileSync(join(folder, name), text);
  }
}

for (const name of (process.env.SITES ?? "mdbook").split(" ")) {
  test(`${name} shows a code block in argvlens`, async ({ page, site, publish }, info) => {
    const { darken, instant = false } = GENERATORS[name];
    const folder = info.outputPath(name);
    cpSync(join(ROOT, "target/sites", name), folder, { recursive: true });
    const docs = await publish(folder);
    readdress(folder, {
      "https://docs.example/argvlens/": site.url,
      "https://runbook.example/": docs.url,
    });
    await page.goto(docs.url, { waitUntil: "networkidle" });
    await page.evaluate(() => Object.assign(window, { sameDocument: true }));

    const embed = new App(page.frameLocator("argv-lens iframe"));
    const expectEmbed = async () => {
      await embed.expectRun(["echo", "<b>", "{{ who }}"]);
      expect((await embed.editor.inputValue()).trimEnd()).toBe(TASK);
      await expect(embed.region("Puppet")).toBeVisible();
      await expect(page.locator("argv-lens pre")).toBeHidden();
    };
    await page.getByRole("link", { name: "Read the guide" }).first().click();
    await expectEmbed();
    expect(await page.evaluate(() => "sameDocument" in window)).toBe(instant);
    await page.goBack();
    await expect(page.locator("argv-lens")).toHaveCount(0);
    await page.goForward();
    await expectEmbed();
    await page.reload();
    await expectEmbed();

    await expect(embed.scope.locator("html")).toHaveAttribute("data-theme", "light");
    await darken?.(page);
    await expect(embed.scope.locator("html")).toHaveAttribute(
      "data-theme",
      darken ? "dark" : "light",
    );
  });
}
