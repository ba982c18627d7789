// The Unity package, as its tarball unpacks. No editor checks it, so these are the rules of Unity's manual.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { ROOT, Site } from "./support/site.js";

/** Packs a library for each system and processor into one package, and gives the folder that its tarball unpacks to. */
function pack(t, builds) {
  const site = new Site(t);
  const manifest = join(ROOT, "bindings/unity/package.json.in");
  for (const [system, processor] of builds) {
    const given = { FOLDER: site.path("out"), MANIFEST: manifest, LIBRARY: site.write("library", system), SYSTEM: system, PROCESSOR: processor };
    const flags = Object.entries(given).map(([name, value]) => `-D${name}=${value}`);
    execFileSync("cmake", [...flags, "-P", join(ROOT, "bindings/unity/pack.cmake")]);
  }
  execFileSync("tar", ["-xzf", "out/dev.hantei.core.tgz"], { cwd: site.folder });
  return site.path("package");
}

const metaOf = (folder, asset) => parse(readFileSync(join(folder, `${asset}.meta`), "utf8"), { schema: "failsafe" });

test("every asset has a .meta file with a GUID of its own, and the components keep theirs", (t) => {
  const folder = pack(t, [["Linux", "x86_64"]]);
  const files = readdirSync(folder, { recursive: true });
  const assets = files.filter((file) => !file.endsWith(".meta"));
  assert.deepEqual([...files].sort(), assets.flatMap((asset) => [asset, `${asset}.meta`]).sort());
  assert.equal(new Set(assets.map((asset) => metaOf(folder, asset).guid)).size, assets.length);
  for (const asset of assets) {
    assert.match(metaOf(folder, asset).guid, /^[0-9a-f]{32}$/);
    assert.equal(metaOf(folder, asset).folderAsset === "yes", statSync(join(folder, asset)).isDirectory(), asset);
  }
  assert.equal(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).name, "dev.hantei.core");
  // Users' scenes hold these.
  assert.deepEqual(
    ["Host", "Player", "Body"].map((name) => metaOf(folder, `Runtime/Components/Hantei${name}.cs`).guid),
    ["b10d5231a7ef58499279f77c47c1f0fd", "d87bf05fa7e64953e115ef9866d1605b", "8b56eaa24f46cd07a19449b8fde8c15a"],
  );
});

test("each library is for its own platform and editor alone", (t) => {
  const builds = [["Linux", "x86_64"], ["Windows", "AMD64"], ["Darwin", "arm64"], ["Android", "aarch64"], ["iOS", "arm64"], ["Linux", "aarch64"]];
  const plugins = join(pack(t, builds), "Runtime/Plugins");
  const found = {};
  for (const file of readdirSync(plugins, { recursive: true }).filter((name) => /hantei\.\w+$/.test(name))) {
    assert.ok(file.startsWith(readFileSync(join(plugins, file), "utf8")));
    const enabled = metaOf(plugins, file).PluginImporter.platformData.filter(({ second }) => second.enabled === "1");
    found[file] = enabled.map(({ first, second }) => [...Object.values(first), second.settings.OS, second.settings.CPU].filter(Boolean).join(" "));
  }
  assert.deepEqual(found, {
    "Linux/x86_64/libhantei.so": ["Linux64 x86_64", "Editor Linux x86_64"],
    "Windows/x86_64/hantei.dll": ["Win64 x86_64", "Editor Windows x86_64"],
    "Darwin/ARM64/libhantei.dylib": ["OSXUniversal ARM64", "Editor OSX ARM64"],
    "Android/ARM64/libhantei.so": ["Android ARM64"],
    "iOS/ARM64/libhantei.a": ["iOS"],
  });
});
