// Summing up samples, and printing them as Markdown.

export function percentile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
}

export const median = (samples) => percentile(samples, 0.5);

export const ms = (time) => `${Number(time.toPrecision(time < 100 ? 2 : 3))} ms`;

export async function sample(count, measure) {
  const samples = [];
  while (samples.length < count) samples.push(await measure(samples.length));
  return samples;
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function table(title, ...head) {
  console.log(`\n${title}\n`);
  row(...head);
  console.log(`|${"---|".repeat(head.length)}`);
}

export function row(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}
