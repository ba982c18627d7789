// What a backend needs: it mints a token and hands it to the client over HTTPS. See docs/session.md.

import { randomBytes } from "node:crypto";
import { xchacha20poly1305 } from "@noble/ciphers/chacha";
import { PREAMBLE, join, padded, u16, u32, u64, u8 } from "./bytes";

const ROLES = { host: 1, player: 2, observer: 3 };
const DEPLOYMENTS = { hosted: 1, sidecar: 2, standalone: 3 };
const MAX_RUNS = 16;
const TIMEOUT_S = 5;
/** The server's --token-lifetime. */
const LIFETIME_S = 30;

export interface Run {
  first: number;
  count: number;
}

/** One role in one match. */
export interface Grant {
  match: bigint;
  /** The hash that `hantei bake` prints. */
  game: bigint;
  role: keyof typeof ROLES;
  deployment?: keyof typeof DEPLOYMENTS;
  /** Unique in the match, and the same when the player reconnects. The host has none. */
  player?: number;
  /** The bodies that a player owns. */
  entities?: Run[];
  standalone?: { rig: number; team: number; shared?: Run };
}

/** The key that a minter uses: the first in a key file. */
export function firstKey(keyFile: string): Buffer {
  const lines = keyFile.split("\n").map((line) => line.replace(/#.*/, "").trim());
  const hex = lines.find((line) => line !== "") ?? "";
  if (!/^[0-9a-f]{64}$/i.test(hex)) throw new Error("a key is 64 hex digits");
  return Buffer.from(hex, "hex");
}

/** The 2,048 bytes that admit one client, once, to `server`: "203.0.113.7:40000" or "[2001:db8::7]:40000". */
export function mintToken(key: Uint8Array, server: string, grant: Grant): Buffer {
  const now = Math.floor(Date.now() / 1000);
  const expiry = u64(now + LIFETIME_S);
  const nonce = randomBytes(24);
  const [clientId, toServerKey, toClientKey] = [randomBytes(8), randomBytes(32), randomBytes(32)];
  const terms = join(u32(TIMEOUT_S), u32(1), encodeAddress(server), toServerKey, toClientKey);
  const privatePart = padded(1008, clientId, terms, encodeGrant(grant));
  const sealed = xchacha20poly1305(key, nonce, join(PREAMBLE, expiry)).encrypt(privatePart);
  return padded(2048, PREAMBLE, u64(now), expiry, nonce, sealed, terms);
}

function encodeGrant({ match, game, role, deployment = "hosted", player = 0, entities = [], standalone }: Grant) {
  if (entities.length > MAX_RUNS) throw new Error(`a token holds at most ${MAX_RUNS} runs of entities`);
  const { rig = 0, team = 0, shared = { first: 0, count: 0 } } = standalone ?? {};
  const runs = [shared, ...entities].map(({ first, count }) => join(u32(first), u32(count)));
  return padded(
    256,
    padded(4, u8(1), u8(ROLES[role]), u8(DEPLOYMENTS[deployment])),
    join(u32(player), u64(match), u64(game)),
    padded(8, u8(rig), u8(team), u8(entities.length)),
    ...runs,
  );
}

function encodeAddress(address: string) {
  const { hostname, port } = new URL(`udp://${address}`);
  if (port !== "" && /^\d+(\.\d+){3}$/.test(hostname)) {
    return join(u8(1), Buffer.from(hostname.split(".").map(Number)), u16(Number(port)));
  }
  if (port !== "" && hostname.startsWith("[")) {
    const [head = [], tail = []] = hostname.slice(1, -1).split("::").map(encodeGroups);
    return join(u8(2), padded(16 - 2 * tail.length, ...head), ...tail, u16(Number(port)));
  }
  throw new Error(`"${address}" is not an IP address and a port`);
}

const encodeGroups = (text: string) => (text.match(/[^:]+/g) ?? []).map((group) => u16(parseInt(group, 16)));
