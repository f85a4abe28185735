// Writes the input of each recorded case into a folder, as the fuzzer's first corpus.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * @param {string} folder
 * @param {(text: string) => {input: string}[]} parse
 * @returns {{input: string}[]}
 */
function casesIn(folder, parse) {
  return readdirSync(folder).flatMap((name) => parse(readFileSync(join(folder, name), "utf8")));
}

const cases = [
  ...casesIn("tests/reported", JSON.parse),
  ...casesIn("tests/replay/fixtures", (text) =>
    text
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  ),
];
cases.forEach(({ input }, index) => writeFileSync(join(process.argv[2], `case-${index}`), input));
