// The manual's links lead somewhere, and its snippets work.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, Site } from "./support/site.js";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "client-sim/README.md",
  "examples/node/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];
const FENCE = /^```(\w*)\n([^]*?)^```$/gm;

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const prose = (page) => read(page).replace(FENCE, "");

function snippets(page, language) {
  return [...read(page).matchAll(FENCE)].filter((found) => found[1] === language).map((found) => found[2]);
}

function succeeds({ status, stderr }, what) {
  assert.equal(status, 0, `${what}: ${stderr}`);
}

test("every link leads to a file, and to a heading in it", () => {
  const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const [link, file, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (anchor) assert.ok(prose(target).match(/(?<=^#+ ).*/gm).map(anchorOf).includes(anchor), `${page}: ${link}`);
    }
  }
});

test("the README and the index link to every page", () => {
  for (const page of PAGES.filter((name) => name.startsWith("docs/"))) {
    assert.ok(read("README.md").includes(`(${page})`), `the README leaves out ${page}`);
    if (page !== "docs/README.md") assert.ok(read("docs/README.md").includes(`(${basename(page)})`), `the index leaves out ${page}`);
  }
});

test("each key of the simulator's report is explained", (t) => {
  const { stdout } = new Site(t).run("hantei-sim", ["--virtual", "--players", "2", "--seconds", "1", "--report", "-"]);
  const keys = Object.keys(JSON.parse(stdout));
  assert.ok(keys.length > 40);
  assert.deepEqual(
    keys.filter((key) => !prose("docs/simulator.md").includes(`\`${key}\``)),
    [],
  );
});

test("each reason and each farewell has one row in the whole manual", () => {
  const reasons = read("shared/include/hantei/verdict.h").match(/(?<=HANTEI_REASON_)\w+(?= = [1-9])/g);
  const farewells = /enum class DisconnectReason[^}]*/.exec(read("shared/wire/messages.hpp"))[0].match(/\w+(?= = [1-9])/g);
  const manual = PAGES.map(prose).join("\n");
  assert.ok(reasons.length > 30 && farewells.length > 10);
  for (const name of [...reasons, ...farewells]) {
    assert.equal(manual.match(new RegExp(`^\\| \\d+ \\| \`${name.toLowerCase()}\` `, "gm"))?.length, 1, name);
  }
});

test("the commands run", (t) => {
  const site = new Site(t);
  site.write("game.toml", read("games/arena/game.toml"));
  // tests/tools/assets/fit runs the guide to rigs, on a character of its own. The viewer needs the recording.
  // tests/system/examples runs the quick start.
  const pages = PAGES.filter((page) => page !== "docs/rigs.md" && page !== "docs/quick-start.md").sort();
  const lines = pages.flatMap((page) => snippets(page, "sh")).flatMap((snippet) => snippet.trim().split("\n"));
  assert.ok(lines.length > 25);
  for (const line of lines) {
    const [program, ...args] = line.replace(/^build\/release\/bin\/| +#.*/g, "").split(" ");
    const isRemote = program === "hantei-sim" && args.includes("--server");
    if (program === "./run") {
      assert.match(read("run"), new RegExp(`^  ${args[0]} `, "m"), line);
    } else if (isRemote) {
      // It names a server that this test did not start, so only its flags are tried.
      const { stdout } = site.run(program, ["--help"]);
      for (const flag of args.filter((word) => word.startsWith("--"))) assert.ok(stdout.includes(` ${flag} `), line);
    } else if (program === "hantei-sim") {
      const brief = args.join(" ").replace(/ ?--seconds \d+/, "").trim().split(" ");
      succeeds(site.run(program, [...brief, "--seconds", "2"]), line);
    } else if (program.startsWith("hantei")) {
      succeeds(site.run(program, program === "hantei" ? args : [...args, "--check"]), line);
    } else {
      // Other people's tools. docs/operations.md says how far `./run verify` stands in for them.
      assert.match(program, /^(cd|cmake|cp|curl|docker|helm|kubectl)$/, line);
    }
  }
});

test("the TOML is valid", (t) => {
  const site = new Site(t);
  const [smallest, ...capsules] = snippets("docs/game-files.md", "toml");
  const bones = ["calf_l", "thigh_l", "foot_l", "upperarm_l"].map((name) => `{ name = "${name}", position_m = [0, 1, 0] }`);
  const withCapsules = (lines) =>
    smallest
      .replace(/^capsules = .*/m, `capsules = [${lines.trim().split("\n").join(",")}]`)
      .replace("[[rigs.sets]]", `skeleton.bones = [${bones}]\n$&`);
  for (const toml of [smallest, ...capsules.map(withCapsules)]) {
    succeeds(site.run("hantei", ["bake", site.write("game.toml", toml)]), toml);
  }

  // The guide to rigs shows only the keys that are added to a fitted box.
  const [box] = snippets("docs/rigs.md", "toml");
  site.write("hero.toml", `name = "hero"\n${box}centre_m = [0, 1, 0]\nsize_m = [1, 1, 1]`);
  const withBox = `materials = [{ name = "wood" }]\n${smallest}[[rigs]]\nfile = "hero.toml"`;
  succeeds(site.run("hantei", ["bake", site.write("game.toml", withBox)]), box);

  site.bake("games/a.hgame", 25);
  copyFileSync(site.key, site.write("secrets/key", ""));
  const [settings] = snippets("docs/operations.md", "toml");
  succeeds(site.run("hantei-server", ["--check", "--config", site.write("server.toml", settings)]), settings);
  const [relevance] = snippets("docs/relevance.md", "toml");
  succeeds(site.run("hantei", ["bake", site.write("game.toml", smallest + relevance)]), relevance);
  // tests/system/examples bakes and plays the recipes.
  const others = PAGES.filter((page) => !/^docs\/(melee|parts|weapons)\.md$/.test(page));
  assert.equal(others.flatMap((page) => snippets(page, "toml")).length, capsules.length + 4);
});

test("the C compiles", () => {
  const all = PAGES.flatMap((page) => snippets(page, "c"));
  assert.notEqual(all.length, 0);
  for (const snippet of all) {
    const input = `#include <hantei/hantei.h>
      hantei_vec3 world_position(int), root_position;
      hantei_quat world_rotation(int), root_rotation;
      void tick(hantei_game* game, hantei_host* host, hantei_pose pose, int* joints, uint32_t bone_count) { ${snippet} }`;
    const flags = ["-I", join(ROOT, "shared/include"), "-Wall", "-Werror", "-fsyntax-only", "-x", "c", "-"];
    succeeds(spawnSync("cc", flags, { input, encoding: "utf8" }), snippet);
  }
});
