// The files that the tests open, made by the real programs. tests/tools/viewer/CMakeLists.txt says where those are.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** A name that would run if a page took it for markup. */
export const hostile = "</script><img src=x onerror=alert(1)>";
/** The same without the slash that a file's name cannot have. */
export const hostileFile = "<img src=x onerror=alert(2)>";

const programs = resolve(process.env["HANTEI_BIN"] ?? "../../build/release/bin");
const testPrograms = resolve(process.env["HANTEI_TEST_BIN"] ?? "../../build/release/tests/bin");
export const folder = mkdtempSync(join(tmpdir(), "hantei-test-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/**
 * Returns what the program prints, and throws if it fails.
 * @param {string} program
 * @param {string[]} words
 */
export function run(program, ...words) {
  return execFileSync(join(programs, program), words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/**
 * A few seconds of the built-in game, on a link that loses bursts for the sake of refusals, and without the
 * outer walls for the sake of misses. Returns the recording's name.
 */
export function recordMatch() {
  const game = readFileSync("../../games/arena/game.toml", "utf8")
    .replace(/^.*20\.25.*\n/gm, "")
    .replace("max_rewind_ms = 250", "max_rewind_ms = 250\nmax_view_age_ms = 260")
    .replace('name = "arena"', `name = "${hostile}"`)
    .replace('name = "rifle"', `name = "${hostile} gun"`)
    .replace('name = "damage"', `name = "${hostile} set"\nlayers = ["damage"]`)
    .replace(/name = "(chest|ribs|belly)"/g, `name = "${hostile} $1"`);
  writeFileSync(join(folder, "game.toml"), game);
  const recording = `${hostileFile}.hrec`;
  const match = "--virtual --game game.toml --players 6 --seconds 5 --rtt 100 --loss 15 --burst 12";
  run("hantei-sim", ...match.split(" "), "--record", recording);
  return recording;
}

/**
 * A zombie that loses its helmet and its head, and a crate that breaks.
 * tests/tools/replay/siege.hpp lists the attacks.
 * @param {string} file
 * @param {number} idleCrates
 */
export function recordSiege(file, idleCrates) {
  execFileSync(join(testPrograms, "record_siege"), [join(folder, file), `${idleCrates}`]);
}

/**
 * Writes NAME.hrec. tests/tools/viewer/scenes.hpp has the scenes.
 * @param {string} name
 */
export function recordScene(name) {
  execFileSync(join(testPrograms, "record_scene"), [name, join(folder, `${name}.hrec`)]);
}

/** A post in centimetres, whose top half slides 1 m along X in its one clip, and a rig that covers it. */
export function writeRig() {
  const corners = [-15, 0, -15, 15, 0, -15, 0, 0, 15, 0, 80, 0];
  const floats = new Float32Array([...corners, 0, 1, 0, 100, 0, 100, 100, 0]);
  const bytes = Buffer.concat([
    Buffer.from(floats.buffer),
    Buffer.from([0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0]),
  ]);
  const model = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: "base", mesh: 0, scale: [0.01, 0.01, 0.01], children: [1] },
      { name: "top", mesh: 0, translation: [0, 100, 0] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 3 }] }],
    animations: [
      {
        name: hostile,
        samplers: [{ input: 1, output: 2 }],
        channels: [{ sampler: 0, target: { node: 1, path: "translation" } }],
      },
    ],
    buffers: [
      { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [
      { bufferView: 0, byteOffset: 0, componentType: 5126, count: 4, type: "VEC3" },
      { bufferView: 0, byteOffset: 48, componentType: 5126, count: 2, type: "SCALAR", min: [0], max: [1] },
      { bufferView: 0, byteOffset: 56, componentType: 5126, count: 2, type: "VEC3" },
      { bufferView: 0, byteOffset: 80, componentType: 5121, count: 12, type: "SCALAR" },
    ],
  };
  writeFileSync(join(folder, "post.gltf"), JSON.stringify(model));
  writeFileSync(
    join(folder, "post.toml"),
    `name = "post"
     skeleton.bones = [{ name = "base" }, { name = "top", position_m = [0, 1, 0] }]
     [[sets]]
     name = "upper"
     capsules = [{ name = "${hostile}", bone = "top", from_m = [0, 0, 0], to_m = [0, 0.6, 0], radius_m = 0.2 }]
     [[sets]]
     name = "lower"
     capsules = [{ name = "foot", bone = "base", from_m = [0, 0.2, 0], to_m = [0, 0.6, 0], radius_m = 0.2 }]`,
  );
}

/** The same post, with armour on its foot and a box on its top. `writeRig` must have run. */
export function writeArmouredRig() {
  writeFileSync(
    join(folder, "armoured.toml"),
    `${readFileSync(join(folder, "post.toml"), "utf8")}
     [[sets]]
     name = "plates"
     capsules = [{ name = "greave", material = "${hostile}", centre_m = [0, 0.3, 0], radius_m = 0.3 }]
     [[boxes]]
     name = "sign"
     bone = "top"
     centre_m = [0, 0.4, 0.3]
     size_m = [0.5, 0.3, 0.05]`,
  );
}

/** A game whose level is a floor 8 m across, a wall of another material, and two meshes that are left out. */
export function writeLevel() {
  const floor = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\no Floor\nf 1 2 3 4\n";
  writeFileSync(join(folder, "yard.obj"), `${floor}o Sky\nf 1 2 3\no ${hostile}-noimp\nf 1 2 3\n`);
  writeFileSync(
    join(folder, "yard.toml"),
    `materials = [{ name = "${hostile}" }]
     weapons = [{ name = "gun", kind = "ray", cooldown_ms = 100 }]
     level.meshes = [{ file = "yard.obj" }]
     level.boxes = [{ centre_m = [0, 1.5, -3], size_m = [6, 3, 0.2], material = "${hostile}" }]
     [[rigs]]
     name = "post"
     [[rigs.sets]]
     name = "damage"
     capsules = [{ name = "body", from_m = [0, 0.3, 0], to_m = [0, 1.5, 0], radius_m = 0.3 }]`,
  );
}
