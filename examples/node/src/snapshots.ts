// The snapshots that a client keeps, to draw from and as baselines. See docs/snapshots.md.

import { BitReader, demand } from "./bits";
import type { Game } from "./game";
import { type Pose, readPose } from "./pose";

export type Bodies = Map<number, Pose | "withheld">;

export interface Snapshot {
  epoch: number;
  tick: number;
  rosterSize: number;
  /** By entity. */
  bodies: Bodies;
}

const isWhole = ({ bodies, rosterSize }: Snapshot) => bodies.size === rosterSize;

export class Snapshots {
  /** The newest that is whole, which the client acknowledges. */
  newest?: Snapshot;
  private readonly byTick = new Map<number, Snapshot>();
  private epoch = 0;

  constructor(private readonly game: Game) {}

  /** Nothing unless it is whole. */
  at(tick: number): Snapshot | undefined {
    const snapshot = this.byTick.get(tick);
    return snapshot && isWhole(snapshot) ? snapshot : undefined;
  }

  /** Takes one message's bits. If it throws `BadBits`, nothing has changed. */
  take(bytes: ArrayLike<number>) {
    const bits = new BitReader(bytes);
    bits.unsigned(16); // The serial, for a client that measures its loss.
    const parts: Snapshot[] = [];
    while (bits.flag()) parts.push(this.readPart(bits));
    for (const part of parts) this.store(part);
  }

  private readPart(bits: BitReader): Snapshot {
    const [epoch, tick] = [bits.code(1), bits.code(14)];
    bits.signed(0); // The pace.
    const rosterSize = bits.code(4);
    bits.code(0); // How many are over the budget.
    if (bits.flag()) {
      bits.unsigned(32); // The props' generation and serial.
      bits.code(0);
    }
    const age = bits.signed(4);
    const baseline = age === 0 ? (new Map() as Bodies) : this.at(tick - age)?.bodies;
    demand(baseline !== undefined, "a snapshot's baseline is unknown");
    bits.flag(); // Whether it is a repeat.
    return { epoch, tick, rosterSize, bodies: this.readBodies(bits, baseline) };
  }

  private readBodies(bits: BitReader, baseline: Bodies): Bodies {
    const after = bits.code(0);
    const bodies: Bodies = new Map([...baseline].filter(([entity]) => entity > after));
    let entity = after;
    for (let hasPose = bits.flag(); hasPose || bits.flag(); hasPose = bits.flag()) {
      const isWithheld = !hasPose && bits.flag();
      entity += 1 + bits.code(0);
      const base = baseline.get(entity);
      if (hasPose) bodies.set(entity, readPose(bits, this.game.rigs, base === "withheld" ? undefined : base));
      else if (isWithheld) bodies.set(entity, "withheld");
      else bodies.delete(entity);
    }
    const isLast = bits.flag();
    return isLast ? bodies : new Map([...bodies].filter(([other]) => other <= entity));
  }

  private store(part: Snapshot) {
    if (part.epoch < this.epoch) return;
    if (part.epoch > this.epoch) {
      this.epoch = part.epoch;
      this.byTick.clear();
      this.newest = undefined;
    }
    const snapshot = this.byTick.get(part.tick) ?? part;
    for (const [entity, body] of part.bodies) snapshot.bodies.set(entity, body);
    this.byTick.set(part.tick, snapshot);
    if (isWhole(snapshot) && snapshot.tick > (this.newest?.tick ?? -1)) this.newest = snapshot;
    for (const tick of this.byTick.keys()) {
      if (tick < part.tick - 2 * this.game.maxViewAge) this.byTick.delete(tick);
    }
  }
}
