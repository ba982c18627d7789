// The client's end of a secure session, to a token's first server. See docs/session.md.

import { randomInt } from "node:crypto";
import { type Socket, createSocket } from "node:dgram";
import { chacha20poly1305 } from "@noble/ciphers/chacha";
import { PREAMBLE, join, padded, u32, u64, u8 } from "./bytes";

const Type = { denied: 1, challenge: 2, response: 3, keepAlive: 4, payload: 5, disconnect: 6 };
const RESEND_MS = 100;
const REPLAY_WINDOW = 256n;

export interface SessionListener {
  onPayload(payload: Uint8Array): void;
  onEnd(reason: string): void;
}

export class Session {
  private state: "requesting" | "responding" | "connected" | "ended" = "requesting";
  private readonly terms: ReturnType<typeof readTerms>;
  private readonly socket: Socket;
  private readonly timer: NodeJS.Timeout;
  private readonly window = new ReplayWindow();
  private challenge: Uint8Array = new Uint8Array();
  /** Its high half is the connection id, by which the server knows this session at a new address. */
  private sequence = BigInt(randomInt(2 ** 30, 2 ** 31)) << 32n;
  private sentAt = -Infinity;
  private heardAt = performance.now();

  constructor(
    private readonly token: Buffer,
    private readonly listener: SessionListener,
  ) {
    this.terms = readTerms(token.subarray(1085));
    this.socket = createSocket(this.terms.family, this.receive.bind(this));
    this.socket.on("error", (error) => {
      this.end(error.message);
    });
    this.timer = setInterval(this.update.bind(this), RESEND_MS / 4);
  }

  /** Sends one payload, once. Before the handshake is done it is lost, as any payload may be. */
  send(payload: Uint8Array) {
    if (this.state === "connected") this.sendSealed(Type.payload, payload);
  }

  close() {
    for (let copy = 0; copy < 5 && this.state === "connected"; copy++) this.sendSealed(Type.disconnect, join());
    this.end("closed");
  }

  private end(reason: string) {
    if (this.state === "ended") return;
    this.state = "ended";
    clearInterval(this.timer);
    setImmediate(() => this.socket.close()); // after the datagrams that are queued
    this.listener.onEnd(reason);
  }

  private update() {
    const now = performance.now();
    if (now - this.heardAt > this.terms.timeoutMs) this.end(`timed out while ${this.state}`);
    if (now - this.sentAt < RESEND_MS) return;
    if (this.state === "requesting") this.transmit(join(u8(0), PREAMBLE, this.token.subarray(29, 1085)));
    if (this.state === "responding") this.sendSealed(Type.response, this.challenge);
    if (this.state === "connected") this.sendSealed(Type.keepAlive, Buffer.alloc(8));
  }

  private sendSealed(type: number, body: Uint8Array) {
    const sequence = this.sequence++;
    const size = Math.ceil(sequence.toString(16).length / 2);
    const prefix = (size << 4) | type;
    const sealed = cipher(this.terms.toServerKey, prefix, sequence).encrypt(body);
    this.transmit(join(u8(prefix), u64(sequence).subarray(0, size), sealed));
  }

  private transmit(datagram: Uint8Array) {
    this.sentAt = performance.now();
    this.socket.send(datagram, this.terms.port, this.terms.host);
  }

  private receive(datagram: Buffer) {
    const packet = open(this.terms.toClientKey, datagram);
    if (!packet || this.state === "ended") return;
    const { type, sequence, body } = packet;
    if (type >= Type.keepAlive && !this.window.admit(sequence)) return;

    if (type === Type.denied && this.state !== "connected") {
      this.end("the server is full");
    } else if (type === Type.challenge && this.state === "requesting") {
      this.challenge = body;
      this.state = "responding";
    } else if (type === Type.keepAlive && this.state !== "requesting") {
      this.state = "connected";
      const isPathChallenge = (body[7] ?? 0) >= 0x80;
      if (isPathChallenge) this.sendSealed(Type.keepAlive, body);
    } else if (type === Type.payload && this.state === "connected") {
      this.listener.onPayload(body);
    } else if (type === Type.disconnect && this.state === "connected") {
      this.end("the server disconnected");
    } else {
      return; // Whatever is out of turn postpones no timeout.
    }
    this.heardAt = performance.now();
  }
}

class ReplayWindow {
  private readonly seen = new Map<bigint, bigint>();
  private highest = 0n;

  /** Whether the sequence of a packet that has decrypted is new. */
  admit(sequence: bigint) {
    const slot = sequence % REPLAY_WINDOW;
    if (sequence + REPLAY_WINDOW <= this.highest || this.seen.get(slot) === sequence) return false;
    this.seen.set(slot, sequence);
    if (sequence > this.highest) this.highest = sequence;
    return true;
  }
}

const cipher = (key: Uint8Array, prefix: number, sequence: bigint) =>
  chacha20poly1305(key, join(u32(0), u64(sequence)), join(PREAMBLE, u8(prefix)));

/** The contents of a genuine packet, and nothing for any other. */
function open(key: Uint8Array, datagram: Buffer) {
  const prefix = datagram[0] ?? 0;
  const size = prefix >> 4;
  if (size < 1 || size > 8) return undefined;
  const sequence = padded(8, datagram.subarray(1, 1 + size)).readBigUInt64LE();
  try {
    return { type: prefix & 15, sequence, body: cipher(key, prefix, sequence).decrypt(datagram.subarray(1 + size)) };
  } catch {
    return undefined;
  }
}

function readTerms(terms: Buffer) {
  const addressSize = (at: number) => (terms[at] === 1 ? 7 : 19);
  let keys = 8;
  for (let left = terms.readUInt32LE(4); left > 0 && keys < terms.length; left--) keys += addressSize(keys);

  const isV4 = terms[8] === 1;
  const groups = Array.from({ length: 8 }, (_, i) => terms.readUInt16LE(9 + 2 * i).toString(16));
  const timeoutS = terms.readInt32LE(0);
  return {
    timeoutMs: timeoutS > 0 ? timeoutS * 1000 : Infinity,
    family: isV4 ? ("udp4" as const) : ("udp6" as const),
    host: isV4 ? terms.subarray(9, 13).join(".") : groups.join(":"),
    port: terms.readUInt16LE(8 + addressSize(8) - 2),
    toServerKey: terms.subarray(keys, keys + 32),
    toClientKey: terms.subarray(keys + 32, keys + 64),
  };
}
