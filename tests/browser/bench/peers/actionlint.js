import { createLinter } from "actionlint";

const lint = await createLinter(new URL("actionlint.wasm", location.href));
lint("on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: ls\n", "a.yml");
document.body.innerHTML = "<ol><li>done</li></ol>";
