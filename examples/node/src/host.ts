// The game server's part: a reliable stream of poses, one packet a tick. See docs/protocol.md.

import { Client } from "./client";
import { Body, HostPacketT, type PoseHeadT, SamplesT, encode } from "./messages";

const RESEND_MS = 50;

/** A pose that is not packed as bits, which the server also takes. */
export interface PlainPose {
  head: PoseHeadT;
  ends: number[];
}

export class Host extends Client {
  private epoch?: number;
  private sequence = 0n;
  private kept: { sequence: bigint; payload: Uint8Array; sentAt: number }[] = [];

  /** Closes a tick with these poses, which must fit one payload. Does nothing before the welcome. */
  publish(tick: number, poses: PlainPose[]) {
    if (!this.latest) return;
    const { seat, epoch, nextSequence } = this.latest;
    this.epoch ??= epoch + 1;

    const [heads, ends] = [poses.map((pose) => pose.head), poses.flatMap((pose) => pose.ends)];
    const samples = new SamplesT(this.epoch, BigInt(tick), poses.length, heads, ends);
    const sequence = this.sequence++;
    const payload = encode(Body.HostPacket, new HostPacketT(seat, sequence, [], samples));
    this.kept = this.kept.filter((packet) => packet.sequence >= nextSequence);
    this.kept.push({ sequence, payload, sentAt: -Infinity });

    const now = performance.now();
    for (const packet of this.kept.filter(({ sentAt }) => now - sentAt >= RESEND_MS)) {
      packet.sentAt = now;
      this.session.send(packet.payload);
    }
  }
}
