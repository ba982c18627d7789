// What a client needs of a baked game. See docs/game-files.md, and docs/snapshots.md for the steps.

import { ByteBuffer } from "flatbuffers";
import * as baked from "../build/schema/game_generated";
import { type Quat, type Vec3, length, subtract } from "./vectors";

/** In place of an index. */
export const NONE = 255;
export const FIRST_BOX = 96;

const SIGNATURE = "HGAME\r\n\x1a";
const VERSION_AT = 8;
const NEWEST_VERSION = 2;
const HASH_AT = 16;
const PAYLOAD_AT = 48;

/** A point that may follow a bone. */
export interface Anchor {
  rest: Vec3;
  bone: number;
  /** From the bone, along its own axes. */
  offset: Vec3;
}

export interface Bone {
  parent: number;
  position: Vec3;
  rotation: Quat;
  /** From its parent, at rest. */
  link: Vec3;
  turnSteps: number;
}

export interface Part {
  group: number;
  material: number;
}

export interface Rig {
  capsules: (Part & { a: Anchor; b: Anchor })[];
  boxes: (Part & { centre: Anchor; halfSize: Vec3 })[];
  bones: Bone[];
  /** In metres. */
  endStep: number;
  offsetStep: number;
}

export interface Game {
  hash: bigint;
  tickHz: number;
  /** In ticks. */
  snapshotInterval: number;
  interpolation: number;
  maxViewAge: number;
  rigs: Rig[];
}

const vec3 = (v: baked.VectorT | null | undefined): Vec3 => (v ? [v.x, v.y, v.z] : [0, 0, 0]);

const anchorAt = (rest: baked.VectorT | null | undefined, anchor: baked.AnchorT | null): Anchor => ({
  rest: vec3(rest),
  bone: anchor?.bone ?? NONE,
  offset: vec3(anchor?.offsetM),
});

function readRig(rig: baked.RigT, precision: number): Rig {
  const capsules = rig.capsules.map(({ group, material, a, b, anchorA, anchorB }) => {
    return { group, material, a: anchorAt(a, anchorA), b: anchorAt(b, anchorB) };
  });
  const boxes = rig.boxes.map(({ group, material, shape, anchor }) => {
    return { group, material, centre: anchorAt(shape?.centre, anchor), halfSize: vec3(shape?.halfSize) };
  });
  const linkOf = (bone: baked.BoneT) => subtract(vec3(bone.position), vec3(rig.bones[bone.parent]?.position));
  const carried = [
    ...capsules.flatMap(({ a, b }) => [a, b]).map(({ bone, offset }) => ({ bone, lever: length(offset) })),
    ...boxes.map(({ centre, halfSize }) => ({ bone: centre.bone, lever: length(centre.offset) + length(halfSize) })),
    ...rig.bones.map((child) => ({ bone: child.parent, lever: length(linkOf(child)) })),
  ];
  const bones = rig.bones.map((bone, index): Bone => {
    const lever = Math.max(0, ...carried.filter((load) => load.bone === index).map((load) => load.lever));
    const steps = precision > 0 ? Math.ceil(((3.5 / 0.5) * lever) / precision) : Infinity;
    const { x, y, z, w } = bone.rotation ?? { x: 0, y: 0, z: 0, w: 1 };
    const turnSteps = Math.min(Math.max(steps, 128), 32767);
    return { parent: bone.parent, position: vec3(bone.position), rotation: [x, y, z, w], link: linkOf(bone), turnSteps };
  });

  let endStep = 1 / 8192;
  while (32767 * endStep < rig.reachM) endStep *= 2;
  let offsetStep = endStep;
  while (8 * offsetStep <= precision && offsetStep < 4096 * endStep) offsetStep *= 2;
  return { capsules, boxes, bones, endStep, offsetStep };
}

/** It does not verify the checksum, so give it only the file that `hantei bake` wrote. */
export function readGame(file: Buffer): Game {
  if (file.length <= PAYLOAD_AT || file.toString("latin1", 0, SIGNATURE.length) !== SIGNATURE) {
    throw new Error("the game is not a baked game; `hantei bake game.toml` makes one");
  }
  const version = file.readUInt32LE(VERSION_AT);
  if (version > NEWEST_VERSION) {
    throw new Error(`the baked game has format version ${version} and this example reads 1 to ${NEWEST_VERSION}`);
  }
  const game = baked.Game.getRootAsGame(new ByteBuffer(file.subarray(PAYLOAD_AT)));
  const rules = game.rules()?.unpack();
  if (!rules?.time) throw new Error("the baked game has no rules");
  const tickHz = Number(rules.time.tickHz);
  const rigs = Array.from({ length: game.rigsLength() }, (_, index) => game.rigs(index)?.unpack() ?? []).flat();
  return {
    hash: file.readBigUInt64LE(HASH_AT),
    tickHz,
    snapshotInterval: tickHz / Number(rules.time.snapshotHz),
    interpolation: (Number(rules.time.interpolationMs) * tickHz) / 1000,
    maxViewAge: (Number(rules.time.maxViewAgeMs) * tickHz) / 1000,
    rigs: rigs.map((rig) => readRig(rig, rules.snapshots?.precisionM ?? 0)),
  };
}
