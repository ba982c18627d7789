// One pose's bits. See docs/snapshots.md.

import { type BitReader, demand, unzigzag } from "./bits";
import { NONE, type Rig } from "./game";
import type { Quat, Vec3 } from "./vectors";

export const Form = { ends: 0, rest: 1, bones: 2, stretchedBones: 3 };

/** In the order of their bits. */
const STATE_WIDTHS = {
  parent: 32,
  weapons: 32,
  life: 16,
  scale: 16,
  flags: 16,
  discontinuity: 8,
  rig: 8,
  team: 8,
  hasPartsOff: 1,
  form: 2,
};
type StateField = keyof typeof STATE_WIDTHS;

/** In the wire's own units. */
export interface Pose extends Record<StateField, number> {
  position: Vec3;
  rotation: Quat;
  /** In the order of their bits, so that ends go capsule by capsule. */
  values: Int16Array;
}

const NO_BASELINE: Pose = {
  ...{ parent: 0, weapons: 0xffffffff, life: 0, scale: 1024, flags: 0, discontinuity: 0, rig: 0, team: 0 },
  ...{ hasPartsOff: 0, form: Form.ends, position: [0, 0, 0], rotation: [0, 0, 0, 32767], values: new Int16Array() },
};

function blockSizes({ form, hasPartsOff }: Pose, rig: Rig): number[] {
  const bones = 3 * rig.bones.length;
  const boxes = rig.boxes.filter(({ centre }) => centre.bone !== NONE);
  const byForm = [[6 * rig.capsules.length, 6 * boxes.length], [], [bones, bones], [bones, bones, bones]];
  return [...(byForm[form] ?? []), 6 * hasPartsOff];
}

function readVector(bits: BitReader, baseline: Vec3): Vec3 {
  if (!bits.flag()) return baseline;
  const width = bits.unsigned(5) + 1;
  return baseline.map((value) => value + (bits.flag() ? unzigzag(bits.unsigned(width)) : 0)) as Vec3;
}

function readRotation(bits: BitReader, baseline: Quat): Quat {
  const [x, y, z] = readVector(bits, [baseline[0], baseline[1], baseline[2]]);
  if (!bits.flag()) return [x, y, z, baseline[3]];
  const sign = bits.flag() ? -1 : 1;
  const implied = Math.floor(Math.sqrt(Math.max(32767 ** 2 - x * x - y * y - z * z, 0)));
  return [x, y, z, sign * (implied + bits.signed(1))];
}

function readResiduals(bits: BitReader, size: number): number[] {
  if (size === 0 || !bits.flag()) return Array<number>(size).fill(0);
  if (bits.flag()) return Array.from({ length: size }, () => bits.unsigned(16));
  const shift = bits.code(0);
  const orders = [bits.code(1), bits.code(1), bits.code(1)];
  demand(Math.max(shift, ...orders) <= 15, "a block's shift or order is too large");
  const readThree = () => (bits.flag() ? orders.map((order) => bits.signed(order) << shift) : [0, 0, 0]);
  return Array.from({ length: size / 3 }, readThree).flat();
}

export function readPose(bits: BitReader, rigs: Rig[], baseline = NO_BASELINE): Pose {
  const pose = { ...baseline };
  if (bits.flag()) {
    for (const [field, width] of Object.entries(STATE_WIDTHS)) {
      if (bits.flag()) pose[field as StateField] = bits.unsigned(width);
    }
  }
  pose.position = readVector(bits, baseline.position);
  pose.rotation = readRotation(bits, baseline.rotation);
  const rig = rigs[pose.rig];
  demand(rig !== undefined, "a pose names a rig that the game lacks");

  const residuals = Int16Array.from(blockSizes(pose, rig).flatMap((size) => readResiduals(bits, size)));
  for (let place = 3; pose.form === Form.ends && place < 6 * rig.capsules.length; place++) {
    residuals[place] = (residuals[place] ?? 0) + (residuals[place - 3] ?? 0);
  }
  const base = baseline.rig === pose.rig && baseline.form === pose.form ? baseline.values : [];
  pose.values = residuals.map((residual, place) => residual + (base[place] ?? 0));
  return pose;
}

/** Whether no attack meets a part. Capsule i is part i, and box j is part 96 + j. */
export function isPartOff({ hasPartsOff, values }: Pose, part: number): boolean {
  const word = values[values.length - 6 + Math.min(part >> 4, 5)] ?? 0;
  return hasPartsOff === 1 && ((word >> (part & 15)) & 1) === 1;
}
