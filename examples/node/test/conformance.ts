// conformance GAME < TRANSCRIPT: decodes the packets that libhantei sent a player, and compares the bodies and the
// summaries with the library's own. tests/system/e2e/snapshot_transcript.cpp writes the transcript.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { BadBits } from "../src/bits";
import { FIRST_BOX, NONE, readGame } from "../src/game";
import { ServerPacketT, SnapshotT, type VerdictT, decode, fromPoint } from "../src/messages";
import { isPartOff } from "../src/pose";
import { capsulesOf } from "../src/skeleton";
import { Snapshots } from "../src/snapshots";
import { readSummaries } from "../src/summaries";

interface Drawn {
  entity: number;
  from: number;
  to: number;
  fraction: number;
  state: number[];
  off: number[];
  ends: number[];
}
type Line = { packet: string } | { body: Drawn } | { summary: number[] };

/** Far below one step of an end, so the integers must be the same. */
const TOLERANCE = 1e-6;

const game = readGame(readFileSync(process.argv[2] ?? ""));
const snapshots = new Snapshots(game);
const summaries = new Map<bigint, VerdictT>();
const counts = { ends: 0, rest: 0, bones: 0, stretched: 0, masks: 0, withheld: 0, summaries: 0, contacts: 0 };
let nextSummary = 0;

function assertNear(found: number[], expected: number[], what: string) {
  const isNear = found.every((value, i) => Math.abs(value - (expected[i] ?? NaN)) < TOLERANCE);
  assert(isNear && found.length === expected.length, `${what}: ${found.join(" ")} is not ${expected.join(" ")}`);
}

function takePacket(payload: Buffer) {
  const message = decode(payload);
  if (!(message instanceof ServerPacketT || message instanceof SnapshotT)) return;
  const bits = message instanceof SnapshotT ? message.bits : message.snapshot;
  if (bits.length > 0) {
    const before = snapshots.newest;
    assert.throws(snapshots.take.bind(snapshots, bits.slice(0, -1)), BadBits);
    assert.equal(snapshots.newest, before);
    snapshots.take(bits);
    counts.withheld += [...(snapshots.newest?.bodies.values() ?? [])].filter((body) => body === "withheld").length;
  }
  if (message instanceof SnapshotT) return;
  for (const verdict of readSummaries(message.summaries, game.rigs)) {
    summaries.set(message.firstVerdict + BigInt(verdict.offset), verdict);
  }
}

function compareBody({ entity, from, to, fraction, state, off, ends }: Drawn) {
  const [first, second] = [from, to].map((tick) => snapshots.at(tick)?.bodies.get(entity));
  // The library also draws from snapshots that are not whole.
  if (first === undefined || second === undefined) return;
  const what = `body ${entity} at tick ${from}`;
  assert(first !== "withheld" && second !== "withheld", what);
  assertNear([first.rig, first.weapons, first.life, first.flags, first.discontinuity, first.team], state, what);
  assertNear([...Array(112).keys()].filter((part) => (part < 80 || part >= FIRST_BOX) && isPartOff(first, part)), off, what);
  assertNear(capsulesOf(game.rigs, first, second, fraction).flat(2), ends, what);
  counts[(["ends", "rest", "bones", "stretched"] as const)[first.form] ?? "ends"]++;
  counts.masks += first.hasPartsOff;
}

function compareSummary(expected: number[]) {
  const index = [...summaries.keys()].sort((a, b) => Number(a - b))[nextSummary++];
  const verdict = summaries.get(index ?? -1n);
  assert(verdict, "a summary is missing");
  const { number, player, attacker, weapon, outcome, reason, asked, shift, contacts } = verdict;
  const found = [number, player, attacker, weapon, outcome, reason, asked, asked + shift].map(Number);
  for (const [i, contact] of contacts.entries()) {
    const { box, health } = verdict.parts[i] ?? { box: NONE, health: 0 };
    const { x, y, z } = contact.normal ?? { x: 0, y: 0, z: 0 };
    found.push(contact.entity, contact.life, contact.flags, contact.kind, contact.pellet, contact.rig);
    found.push(box === NONE ? contact.capsule : FIRST_BOX + box, contact.group, contact.material);
    found.push(contact.damage, contact.dealt, contact.health + (verdict.healthRemainders[i] ?? 0), health);
    found.push(...(contact.point ? fromPoint(contact.point) : [0, 0, 0]), x / 32767, y / 32767, z / 32767);
  }
  assertNear(found, expected, `the summary of attack ${String(number)}`);
  counts.summaries++;
  counts.contacts += contacts.length;
}

for (const text of readFileSync(0, "utf8").trim().split("\n")) {
  const line = JSON.parse(text) as Line;
  if ("packet" in line) takePacket(Buffer.from(line.packet, "hex"));
  else if ("body" in line) compareBody(line.body);
  else compareSummary(line.summary);
}
console.log(JSON.stringify(counts));
for (const [what, count] of Object.entries(counts)) assert(count >= 50, `the transcript has too few of: ${what}`);
