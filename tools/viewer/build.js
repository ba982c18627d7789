// node build.js OUTPUT.cpp: bundles the page, without its data, into the source file that `hantei` links.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

/** @param {string} entry */
function bundle(entry) {
  const options = { bundle: true, minify: true, target: "es2022", write: false };
  return buildSync({ ...options, entryPoints: [entry], format: "iife" }).outputFiles?.[0]?.text ?? "";
}

const output = process.argv[2];
if (!output) throw new Error("Usage: node build.js OUTPUT.cpp");

const script = bundle("src/main.ts");
/** @type {Record<string, string>} */
const parts = {
  script,
  hash: createHash("sha256").update(script).digest("base64"),
  style: bundle("src/style.css"),
  licence: readFileSync("node_modules/three/LICENSE", "utf8"),
};
const page = readFileSync("src/page.html", "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (marker, /** @type {string} */ name) => parts[name] ?? marker,
);

writeFileSync(
  output,
  `#include "tools/viewer/export/template.hpp"

std::string_view hantei::viewer::page_template() {
    static const unsigned char text[] = {${Buffer.from(page).join(",")}};
    return {reinterpret_cast<const char*>(text), sizeof text};
}
`,
);
