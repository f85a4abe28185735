// Trunk's last step, which adds the site's own scripts. It names the boot script by its content, as
// Trunk names the other files, and gives the service worker the list of this release's files.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * @param {string | Buffer} content
 * @param {"hex" | "base64"} encoding
 */
const digest = (content, encoding) => createHash("sha256").update(content).digest(encoding);

/**
 * A script from `static`, less its indentation and the lines that hold only a comment.
 *
 * @param {string} name
 */
function source(name) {
  const text = readFileSync(new URL(`../../static/${name}`, import.meta.url), "utf8");
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => !/^($|\/\/|\*|\/\*\*$|\/\*\*.*\*\/$)/.test(line)).join("\n");
}

/** @param {string} site */
function addBootScript(site) {
  const boot = source("boot.js");
  const name = `boot-${digest(boot, "hex").slice(0, 16)}.js`;
  const page = join(site, "index.html");
  writeFileSync(join(site, name), boot);
  writeFileSync(page, readFileSync(page, "utf8").replace("boot.js", name));
}

/** @param {string} site */
export function addWorker(site) {
  /** @type {Record<string, string>} */
  const files = {};
  for (const name of readdirSync(site).sort()) {
    if (name === "embed.js" || name === "sw.js") continue;
    const integrity = `sha256-${digest(readFileSync(join(site, name)), "base64")}`;
    files[name === "index.html" ? "./" : name] = integrity;
  }
  const release = { id: digest(JSON.stringify(files), "hex").slice(0, 16), files };
  const worker = source("sw.js").replace('{ id: "", files: {} }', JSON.stringify(release));
  writeFileSync(join(site, "sw.js"), worker);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const site = process.env.TRUNK_STAGING_DIR ?? "dist";
  addBootScript(site);
  writeFileSync(join(site, "embed.js"), source("embed.js"));
  addWorker(site);
}
