import { getProcessor } from "sh-syntax";

// Compiled once, which is the fastest way that its interface allows.
const module = await WebAssembly.compileStreaming(fetch("sh-syntax.wasm"));
const parse = getProcessor((imports) => WebAssembly.instantiate(module, imports));
window.engine = (text) => parse(text, { filepath: "a.sh" });
