// Cuts the engine into the parts that src/web/parts.rs names, and binds and shrinks them.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SHRINKING = [
  // Laying the control flow out afresh, and repeating an expression, both compress better.
  "--flatten",
  "--rereloop",
  "--skip-pass=local-cse",
  "-Oz",
  "-Oz",
  "--one-caller-inline-max-function-size=100",
  "--low-memory-unused",
  "--reorder-functions-by-name",
  "--strip-debug",
  "--strip-producers",
  "--strip-target-features",
];

/** Its output is shown only if it fails. @param {string} program @param {string[]} args */
function run(program, ...args) {
  execFileSync(program, args, { stdio: "pipe" });
}

/** The splitter numbers what each part shares with all later ones, and names the last. @param {string} folder */
function partFiles(folder) {
  const names = readdirSync(folder);
  const shared = names.filter((name) => name.startsWith("chunk_"));
  shared.sort(new Intl.Collator("en", { numeric: true }).compare);
  const own = names.filter((name) => name.startsWith("split_"));
  return [...shared, ...own].map((name) => join(folder, name));
}

/** @param {string} compiled @param {string} folder */
function cut(compiled, folder) {
  rmSync(folder, { recursive: true, force: true });
  run("wasm-split-cli", compiled, folder);
  const parts = partFiles(folder);
  const loaders = readFileSync(join(folder, "__wasm_split.js"), "utf8").match(/^export const /gm);
  if (parts.length !== loaders?.length) {
    throw new Error(`Each part should be one file, but the splitter wrote ${parts.join(", ")}.`);
  }
  const binding = ["--target=web", "--no-typescript", "--keep-lld-exports"];
  run("wasm-bindgen", ...binding, "--out-dir", folder, join(folder, "main.wasm"));
  for (const file of [join(folder, "main_bg.wasm"), ...parts]) {
    run("wasm-opt", ...SHRINKING, file, "-o", file);
  }
}

/**
 * @param {string} compiled the module as the linker left it
 * @param {string} folder keeps the work, which takes a minute, until the module or this script changes
 */
export function split(compiled, folder) {
  const done = join(folder, "done");
  const cutAt = statSync(done, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if ([compiled, new URL(import.meta.url)].some((file) => statSync(file).mtimeMs >= cutAt)) {
    cut(compiled, folder);
    writeFileSync(done, "");
  }
  return {
    glue: join(folder, "main.js"),
    engine: readFileSync(join(folder, "main_bg.wasm")),
    parts: partFiles(folder).map((file) => readFileSync(file)),
  };
}
