// What a visitor downloads. Run by itself, it fails if the site has outgrown its budget.
// Usage: node size.mjs FOLDER KILOBYTES

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync } from "node:zlib";

/** @param {string} path */
export function brotliSize(path) {
  return brotliCompressSync(readFileSync(path)).length;
}

/** @param {string} folder */
export function siteSize(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, file) => sum + brotliSize(join(folder, file.name)), 0);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [size, budget] = [Math.ceil(siteSize(process.argv[2]) / 1000), Number(process.argv[3])];
  console.log(`The site is ${size} KB with brotli, and its budget is ${budget} KB.`);
  process.exitCode = size > budget ? 1 : 0;
}
