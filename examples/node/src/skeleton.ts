// From a pose of any form to its capsules' ends. See docs/snapshots.md.

import type { Anchor, Rig } from "./game";
import { STEPS_PER_METRE } from "./messages";
import { Form, type Pose } from "./pose";
import { type Quat, type Vec3, add, byAxis, dot, lerp, nlerp, product, rotate, scaled, subtract } from "./vectors";

export type Ends = [a: Vec3, b: Vec3];

/** A bone in root space. `turn` takes it from rest to where it is. */
interface Frame {
  position: Vec3;
  turn: Quat;
  stretch: Vec3;
}

const ROOT: Frame = { position: [0, 0, 0], turn: [0, 0, 0, 1], stretch: [1, 1, 1] };

const triple = ({ values }: Pose, index: number) => byAxis((axis) => values[3 * index + axis] ?? 0);

/** Forward kinematics. */
function placeBones(pose: Pose, { bones, offsetStep }: Rig): Frame[] {
  const frames: Frame[] = [];
  for (const [index, bone] of bones.entries()) {
    const parent = frames[bone.parent] ?? ROOT;
    const p = scaled(triple(pose, index), 1 / bone.turnSteps);
    const s = 2 / (1 + dot(p, p));
    const offset = add(bone.link, scaled(triple(pose, bones.length + index), offsetStep));
    frames.push({
      position: add(parent.position, rotate(parent.turn, offset)),
      turn: product(parent.turn, [...scaled(p, s), s - 1]),
      stretch: add(scaled(triple(pose, 2 * bones.length + index), 1 / 1024), ROOT.stretch),
    });
  }
  return frames;
}

/** In root space before the scale, in the rig's steps. */
function localEnds(pose: Pose, rig: Rig): Ends[] {
  if (pose.form === Form.ends) return rig.capsules.map((_, i) => [triple(pose, 2 * i), triple(pose, 2 * i + 1)]);
  const frames = pose.form === Form.rest ? [] : placeBones(pose, rig);
  const place = (anchor: Anchor) => {
    const [frame, bone] = [frames[anchor.bone], rig.bones[anchor.bone]];
    if (!frame || !bone) return anchor.rest;
    const stretched = byAxis((axis) => anchor.offset[axis] * frame.stretch[axis]);
    const offset = pose.form === Form.bones ? subtract(anchor.rest, bone.position) : rotate(bone.rotation, stretched);
    return add(frame.position, rotate(frame.turn, offset));
  };
  const round = (metres: number) => Math.sign(metres) * Math.min(Math.round(Math.abs(metres) / rig.endStep), 32767);
  const steps = (anchor: Anchor) => place(anchor).map(round) as Vec3;
  return rig.capsules.map(({ a, b }) => [steps(a), steps(b)]);
}

/** A body's capsules in the world, a `fraction` of the way from one sample to the next. See docs/protocol.md. */
export function capsulesOf(rigs: Rig[], from: Pose, next = from, fraction = 0): Ends[] {
  const rig = rigs[from.rig];
  if (!rig) return [];
  const to = from.life === next.life && from.discontinuity === next.discontinuity ? next : from;
  const position = scaled(lerp(from.position, to.position, fraction), 1 / STEPS_PER_METRE);
  const rotation = nlerp(from.rotation, to.rotation, fraction);
  const shape = to.rig === from.rig ? to : from;
  const metresPerStep = (rig.endStep * (from.scale + (shape.scale - from.scale) * fraction)) / 1024;
  const later = localEnds(shape, rig);
  return localEnds(from, rig).map((ends, capsule) => {
    const blend = (end: 0 | 1) => lerp(ends[end], (later[capsule] ?? ends)[end], fraction);
    const inWorld = (end: 0 | 1) => add(position, rotate(rotation, scaled(blend(end), metresPerStep)));
    return [inWorld(0), inWorld(1)];
  });
}
