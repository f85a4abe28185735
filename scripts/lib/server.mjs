// A static server on 127.0.0.1, for `scripts/serve` and the browser tests.
// Usage: node server.mjs FOLDER [PORT]

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder` under the path `base`. Port 0 takes any free one.
 *
 * @param {string} folder
 * @param {{ port?: number, base?: string, brotli?: boolean }} [options]
 */
export async function serve(folder, { port = 0, base = "/", brotli = false } = {}) {
  /** @type {Map<string, Buffer>} */
  const compressed = new Map();
  const server = createServer(async (request, response) => {
    try {
      const path = posix.normalize(decodeURIComponent((request.url ?? "").split("?")[0]));
      if (!path.startsWith(base) || path.includes("\\")) throw new Error("outside the site");
      const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      const body = await readFile(file);
      response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
      // A module script from another origin, as embed.js is to a docs site, needs this.
      response.setHeader("Access-Control-Allow-Origin", "*");
      if (brotli) {
        // The best level takes minutes on a peer's 17 MB, whose download is not timed.
        const params = { [constants.BROTLI_PARAM_QUALITY]: body.length < 4e6 ? 11 : 1 };
        compressed.set(file, compressed.get(file) ?? brotliCompressSync(body, { params }));
        response.setHeader("Content-Encoding", "br");
      }
      response.end(compressed.get(file) ?? body);
    } catch {
      response.writeHead(404).end("Not found\n");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}${base}` };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const [folder, port] = process.argv.slice(2);
  const { url } = await serve(folder, { port: Number(port ?? 8080) }).catch((error) => {
    if (port || error.code !== "EADDRINUSE") throw error;
    return serve(folder);
  });
  console.log(`argvlens is at ${url}`);
}
