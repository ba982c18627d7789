// The conversation that every role has with its match: greeting, clock, snapshots, attacks and verdicts.
// See docs/protocol.md.

import { randomBytes } from "node:crypto";
import { BadBits } from "./bits";
import type { Game } from "./game";
import { type AttackT, Body, ClientPacketT, HelloT, PingT, ServerPacketT, type VerdictT } from "./messages";
import { SnapshotT, VerdictFlags, decode, encode, fromTime } from "./messages";
import { Session } from "./session";
import { Snapshots } from "./snapshots";
import { readSummaries } from "./summaries";

const PROTOCOL = 2;
const JUDGE = 2;
const PACKET_HZ = 30;
/** A hundred bytes or so each, so that these fit one payload. */
const ATTACKS_PER_PACKET = 6;

export const OUTCOMES = ["pending", "hit", "miss", "blocked", "refused"];

const micros = () => Math.floor(performance.now() * 1000) >>> 0 || 1;

export class Client {
  /** Why the conversation is over, once it is. To go on, make a new client with a new token. */
  ended?: string;
  /** Hears every verdict once and in order, those on other players' attacks too. */
  onVerdict?: (verdict: VerdictT) => void;
  readonly snapshots: Snapshots;
  /** The latest word from the match, from its welcome on. */
  protected latest?: ServerPacketT;
  protected readonly session: Session;

  private readonly hello: HelloT;
  private readonly timer = setInterval(this.sendPacket.bind(this), 1000 / PACKET_HZ);
  private readonly awaited = new Map<bigint, (verdict: VerdictT | undefined) => void>();
  private unacknowledged: AttackT[] = [];
  private heardUs = 0;
  private player = 0;
  private nextAttack = 0n;
  private nextVerdict = 0n;
  private verdictGap = false;

  constructor(
    token: Buffer,
    readonly game: Game,
  ) {
    this.snapshots = new Snapshots(game);
    this.hello = new HelloT(PROTOCOL, PROTOCOL, JUDGE, game.hash, randomBytes(8).readBigUInt64LE() | 1n);
    this.session = new Session(token, {
      onPayload: (payload) => {
        const packet = decode(payload);
        try {
          if (packet instanceof ServerPacketT) this.receive(packet);
          if (packet instanceof SnapshotT) this.snapshots.take(packet.bits);
        } catch (error) {
          // Such bits count as lost.
          if (!(error instanceof BadBits)) throw error;
        }
      },
      onEnd: (reason) => {
        this.ended ??= reason;
        clearInterval(this.timer);
        for (const settle of this.awaited.values()) settle(undefined);
      },
    });
  }

  /** The match's time in ticks, while it has one. A game would smooth this. */
  get clock(): number | undefined {
    if (!this.latest || this.latest.now < 0) return undefined;
    return fromTime(this.latest.now) + (this.sinceHeardUs / 1e6) * this.game.tickHz;
  }

  /** Numbers and sends an attack. Gives its final verdict, or nothing if the conversation ends first. */
  attack(attack: AttackT): Promise<VerdictT | undefined> {
    if (!this.latest || this.ended) return Promise.resolve(undefined);
    attack.number = this.nextAttack++;
    attack.epoch = this.latest.epoch;
    this.unacknowledged.push(attack);
    this.sendPacket();
    return new Promise((settle) => this.awaited.set(attack.number, settle));
  }

  close(reason = "closed") {
    this.ended ??= reason;
    this.session.close();
  }

  private get sinceHeardUs() {
    return (micros() - this.heardUs) >>> 0;
  }

  private sendPacket() {
    const packet = new ClientPacketT();
    const echoUs = this.latest?.ping?.sentUs ?? 0;
    packet.ping = new PingT(micros(), echoUs, echoUs === 0 ? 0 : this.sinceHeardUs);
    packet.hello = this.latest ? null : this.hello;
    packet.seat = this.latest?.seat ?? 0n;
    packet.nextVerdict = this.nextVerdict;
    packet.verdictGap = this.verdictGap;
    packet.snapshotEpoch = this.snapshots.newest?.epoch ?? 0;
    packet.snapshotTick = BigInt(this.snapshots.newest?.tick ?? 0);
    packet.attacks = this.unacknowledged.slice(0, ATTACKS_PER_PACKET);
    this.session.send(encode(Body.ClientPacket, packet));
  }

  private receive(packet: ServerPacketT) {
    if (packet.farewell !== 0) this.close(`farewell ${packet.farewell}`);
    if (this.latest && packet.seat !== this.latest.seat) this.close("the match has forgotten this client");
    if (this.ended) return;
    if (!this.latest) {
      if (packet.welcome?.client !== this.hello.client) return;
      this.player = packet.welcome.player;
      this.nextAttack = packet.nextAttack;
      this.nextVerdict = packet.welcome.nextVerdict;
    }
    this.latest = packet;
    this.heardUs = micros();
    this.unacknowledged = this.unacknowledged.filter(({ number }) => number >= packet.nextAttack);
    this.takeVerdicts(packet);
    if (packet.snapshot.length > 0) this.snapshots.take(packet.snapshot);
  }

  private takeVerdicts({ firstVerdict, verdictSpan, verdicts, summaries }: ServerPacketT) {
    if (verdictSpan === 0) return;
    const taken = Number(this.nextVerdict - firstVerdict);
    if (taken >= verdictSpan) return;
    this.verdictGap = taken < 0;
    if (this.verdictGap) return;

    const fresh = [...verdicts, ...readSummaries(summaries, this.game.rigs)].filter(({ offset }) => offset >= taken);
    this.nextVerdict = firstVerdict + BigInt(verdictSpan);
    for (const verdict of fresh.sort((a, b) => a.offset - b.offset)) {
      this.onVerdict?.(verdict);
      const isFinal = OUTCOMES[verdict.outcome] !== "pending" && (verdict.flags & VerdictFlags.continued) === 0;
      if (verdict.player !== this.player || !isFinal) continue;
      this.awaited.get(verdict.number)?.(verdict);
      this.awaited.delete(verdict.number);
    }
  }
}
