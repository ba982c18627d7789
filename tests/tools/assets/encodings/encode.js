// encode.js FOLDER: from the hero.gltf there, writes hero-*.glb and level-*.glb in many encodings. Beside each
// hero that three.js can read, hero-*.txt has lines of "clip seconds bone x y z" as three.js plays it.

import { readFileSync, writeFileSync } from "node:fs";
import { Document, Logger, NodeIO, VertexLayout } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco3d from "draco3dgltf";
import { pack } from "gltfpack";
import { AnimationMixer, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

process.chdir(process.argv[2]);
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions([KHRDracoMeshCompression])
  .registerDependencies({ "draco3d.encoder": await draco3d.createEncoderModule() });

function accessor(document, type, array) {
  return document.createAccessor().setType(type).setArray(array).setBuffer(document.getRoot().listBuffers()[0]);
}

/** Adds a clip that moves the hips, turns the left thigh and stretches the spine, by one kind of interpolation. */
function addClip(document, interpolation) {
  const clip = document.createAnimation(interpolation);
  const times = accessor(document, "SCALAR", new Float32Array([0.1, 0.4, 1]));
  const turn = (radians) => [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)];
  for (const [bone, path, keys] of [
    ["hips", "translation", [[0, 0.9, 0], [0.2, 0.7, 0.1], [0, 1, 0.5]]],
    ["thigh.L", "rotation", [turn(0), turn(-1.2), turn(0.5)]],
    ["spine", "scale", [[1, 1, 1], [1.2, 1.2, 1.2], [0.9, 0.9, 0.9]]],
  ]) {
    const slope = (key, size) => key.map((_, i) => size * (i === 0 ? 1 : 0.3));
    const values = keys.flatMap((key) => (interpolation === "CUBICSPLINE" ? [...slope(key, 0.8), ...key, ...slope(key, -0.5)] : key));
    const output = accessor(document, `VEC${keys[0].length}`, new Float32Array(values));
    const sampler = document.createAnimationSampler().setInterpolation(interpolation).setInput(times).setOutput(output);
    const node = document.getRoot().listNodes().find((one) => one.getName() === bone);
    clip.addSampler(sampler).addChannel(document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path));
  }
}

async function hero() {
  const document = await io.read("hero.gltf");
  for (const interpolation of ["LINEAR", "STEP", "CUBICSPLINE"]) addClip(document, interpolation);
  return document;
}

/** One tetrahedron at six nodes, which are turned, stretched and nested. */
function level() {
  const document = new Document();
  document.createBuffer();
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", accessor(document, "VEC3", new Float32Array([0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 1])))
    .setIndices(accessor(document, "SCALAR", new Uint16Array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3])));
  const mesh = document.createMesh().addPrimitive(primitive);
  const floor = document.createNode("floor").setTranslation([0, 2, -7]);
  document.createScene().addChild(floor);
  for (let i = 0; i < 6; i++) {
    const node = document.createNode(`rock${i}`).setMesh(mesh).setTranslation([5 * i, 0, i]);
    floor.addChild(node.setRotation([0, Math.sin(i / 2), 0, Math.cos(i / 2)]).setScale([1, 1 + i / 4, 1]));
  }
  return document;
}

function normalise(values, Integers, largest) {
  values.setArray(Integers.from(values.getArray(), (value) => Math.round(value * largest))).setNormalized(true);
}

function quantise(document, Weights, Rotations) {
  const root = document.getRoot();
  const bits = (Integers) => 8 * Integers.BYTES_PER_ELEMENT;
  const [primitive] = root.listMeshes()[0].listPrimitives();
  normalise(primitive.getAttribute("WEIGHTS_0"), Weights, 2 ** bits(Weights) - 1);
  primitive.getAttribute("JOINTS_0").setArray(Weights.from(primitive.getAttribute("JOINTS_0").getArray()));
  for (const channel of root.listAnimations().flatMap((clip) => clip.listChannels())) {
    if (channel.getTargetPath() === "rotation") normalise(channel.getSampler().getOutput(), Rotations, 2 ** (bits(Rotations) - 1) - 1);
  }
}

async function writeBones(name) {
  const file = readFileSync(`${name}.glb`);
  const bytes = file.buffer.slice(file.byteOffset, file.byteOffset + file.length);
  const { scene, animations, parser } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, "");
  const lines = [];
  for (const clip of animations) {
    const mixer = new AnimationMixer(scene);
    mixer.clipAction(clip).play();
    for (const seconds of [0.05, 0.25, 0.55, 0.9]) {
      mixer.setTime(seconds);
      scene.traverse((bone) => {
        if (!bone.isBone) return;
        // three.js drops the dots from a name, so it is taken from the file.
        const { name: spelt } = parser.json.nodes[parser.associations.get(bone).nodes];
        lines.push([clip.name, seconds, spelt, ...bone.getWorldPosition(new Vector3())].join(" "));
      });
    }
    mixer.stopAllAction();
  }
  writeFileSync(`${name}.txt`, lines.join("\n"));
}

const changes = {
  plain() {},
  sparse(document) {
    // three.js reads no sparse matrices.
    for (const values of document.getRoot().listAccessors()) values.setSparse(values.getType() !== "MAT4");
  },
  bytes: (document) => quantise(document, Uint8Array, Int8Array),
  shorts: (document) => quantise(document, Uint16Array, Int16Array),
  draco: (document) => document.createExtension(KHRDracoMeshCompression).setRequired(true),
  "draco-bytes"(document) {
    quantise(document, Uint8Array, Int16Array);
    changes.draco(document);
  },
};
for (const [name, change] of Object.entries(changes)) {
  const document = await hero();
  change(document);
  await io.setVertexLayout(name === "shorts" ? VertexLayout.SEPARATE : VertexLayout.INTERLEAVED).write(`hero-${name}.glb`, document);
  // three.js decodes Draco only in a browser.
  if (!name.startsWith("draco")) await writeBones(`hero-${name}`);
}
for (const name of ["plain", "sparse", "draco"]) {
  const document = level();
  changes[name](document);
  await io.write(`level-${name}.glb`, document);
}

const gltfpack = (from, to, flags) =>
  pack(["-i", from, "-o", to, ...flags.split(" ")], { read: readFileSync, write: writeFileSync });
for (const [name, flags] of [["quantised", "-kn"], ["meshopt", "-kn -cc"], ["meshopt-floats", "-kn -cc -vpf"]]) {
  await gltfpack("hero-plain.glb", `hero-${name}.glb`, flags);
  await writeBones(`hero-${name}`);
}
await gltfpack("level-plain.glb", "level-instanced.glb", "-mi -noq");
await gltfpack("level-plain.glb", "level-meshopt.glb", "-mi -cc");
await gltfpack("level-plain.glb", "level-beside.gltf", "-cc");
