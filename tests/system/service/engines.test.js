// A level that an engine exports lines up with its players, when those are converted as docs/engines.md says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, Site } from "./support/site.js";

/** The conversions in the manual's row for an engine. */
function manualRow(engine) {
  const manual = readFileSync(join(ROOT, "docs/engines.md"), "utf8");
  const [, position, divisor = 1, rotation] = new RegExp(`^\\| ${engine} \\| \\((.*?)\\)(?: / (\\d+))? \\| \\((.*?)\\)`, "m").exec(manual);
  const pick = (terms, from) => terms.split(", ").map((term) => (term[0] === "-" ? -1 : 1) * from["xyzw".indexOf(term.at(-1))]);
  return { position: (p) => pick(position, p).map((value) => value / divisor), rotation: (q) => pick(rotation, q) };
}

const add = (a, b) => a.map((value, i) => value + b[i]);
const times = (a, factor) => a.map((value) => value * factor);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** The formula is the same in left-handed and right-handed axes. */
function rotate(q, v) {
  const twice = times(cross(q, v), 2);
  return add(add(v, times(twice, q[3])), cross(q, twice));
}

function assertNear(actual, expected) {
  assert.ok(actual.length === expected.length && actual.every((value, i) => Math.abs(value - expected[i]) < 0.011), `${actual} is not ${expected}`);
}

function gltf(corners, translation, rotation) {
  const bytes = Buffer.from(new Float32Array(corners.flat()).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation, rotation }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}

/** In centimetres. */
function fbx(corners, translation, axes) {
  const settings = Object.entries(axes).map(([name, value]) => `P: "${name}", "int", "Integer", "",${value}`);
  return `; FBX 7.4.0 project file
    FBXHeaderExtension:  {\n FBXVersion: 7400\n }
    GlobalSettings:  {\n Properties70:  {\n ${settings.join("\n")}\n P: "UnitScaleFactor", "double", "Number", "",1\n }\n }
    Objects:  {
      Geometry: 1, "Geometry::", "Mesh" {\n Vertices: *9 {\n a: ${corners}\n }\n PolygonVertexIndex: *3 {\n a: 0,1,-3\n }\n }
      Model: 2, "Model::Wall", "Mesh" {
        Version: 232
        Properties70:  {\n P: "Lcl Translation", "Lcl Translation", "", "A",${translation}\n }
      }
    }
    Connections:  {\n C: "OO",2,0\n C: "OO",1,2\n }\n`;
}

// What each exporter does to a position and a rotation. These come from their source, and not from the manual: glTFast's
// GltfWriter, Unity's ModelExporter, and Epic's FGLTFCoreUtilities and FFbxDataConverter.
const EXPORTERS = [
  { engine: "Unity", file: "level.gltf", position: ([x, y, z]) => [-x, y, z], rotation: ([x, y, z, w]) => [x, -y, -z, w] },
  { engine: "Unity", file: "level.fbx", position: ([x, y, z]) => times([-x, y, z], 100), axes: { UpAxis: 1, FrontAxis: 2, CoordAxis: 0 } },
  { engine: "Unreal", file: "level.gltf", position: ([x, y, z]) => times([x, z, y], 0.01), rotation: ([x, y, z, w]) => [-x, -z, -y, w] },
  { engine: "Unreal", file: "level.fbx", position: ([x, y, z]) => [x, -y, z], axes: { UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1, CoordAxis: 0 } },
];
const TURN = times([1, 2, 4, 10], 1 / 11);

for (const { engine, file, position, rotation, axes } of EXPORTERS) {
  test(`${engine}'s ${file} is baked where its players would touch it`, (t) => {
    const metre = engine === "Unreal" ? 100 : 1;
    const corners = [[1, 0, 0], [3, 7, 1], [2, 1, 13]].map((corner) => times(corner, metre));
    const place = times([20, 50, 90], metre);
    const site = new Site(t);
    site.write(file, axes ? fbx(corners.map(position), position(place), axes) : gltf(corners.map(position), position(place), rotation(TURN)));
    const arena = readFileSync(join(ROOT, "games/arena/game.toml"), "utf8").split("\n[level]\n")[0];
    const { stdout, stderr } = site.run("hantei", ["bake", site.write("game.toml", `${arena}\n[[level.meshes]]\nfile = "${file}"\n`)]);
    const bounds = /from (\[.*?\]) to (\[.*?\])/.exec(stdout);
    assert.ok(bounds, stdout + stderr);

    const players = corners.map((corner) => manualRow(engine).position(add(place, axes ? corner : rotate(TURN, corner))));
    const extreme = (choose) => [0, 1, 2].map((axis) => choose(...players.map((player) => player[axis])));
    assertNear(JSON.parse(bounds[1]), extreme(Math.min));
    assertNear(JSON.parse(bounds[2]), extreme(Math.max));
  });
}

test("a converted rotation turns a converted point as the engine's own did", () => {
  for (const { position, rotation } of ["Unity", "Unreal", "Godot"].map(manualRow)) {
    const point = [200, 300, 700];
    assertNear(rotate(rotation(TURN), position(point)), position(rotate(TURN, point)));
  }
});
