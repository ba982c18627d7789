// Payloads and their units. See docs/protocol.md.

import { Builder, ByteBuffer } from "flatbuffers";
import { Body, DirectionT, Message, MessageT, PointT } from "../build/schema/message_generated";
import type { Vec3 } from "./vectors";

export * from "../build/schema/message_generated";

export const STEPS_PER_METRE = 8192;
const STEPS_PER_TICK = 65536;

export const toTime = (ticks: number) => BigInt(Math.round(ticks * STEPS_PER_TICK));
export const fromTime = (time: bigint) => Number(time) / STEPS_PER_TICK;

export const toPoint = (metres: Vec3) => new PointT(...metres.map((m) => Math.round(m * STEPS_PER_METRE)));
export const fromPoint = ({ x, y, z }: PointT) => [x, y, z].map((steps) => steps / STEPS_PER_METRE) as Vec3;

export function toDirection(from: Vec3, to: Vec3) {
  const offset = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  return new DirectionT(...offset.map((part) => Math.round((part / Math.hypot(...offset)) * 2 ** 30)));
}

export function encode(type: Body, body: MessageT["body"]): Uint8Array {
  const builder = new Builder();
  builder.finish(new MessageT(type, body).pack(builder));
  return builder.asUint8Array();
}

/** JavaScript has no FlatBuffers verifier, so decode only what comes from a peer that you trust. */
export const decode = (payload: Uint8Array) => Message.getRootAsMessage(new ByteBuffer(payload)).unpack().body;
