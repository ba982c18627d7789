// A duel in the built-in arena, with this one process as backend, host and player. The player shoots twice at a
// runner: where it is drawn, which hits, and where it really is by now, which misses.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Client, OUTCOMES } from "./client";
import { Host, type Pose } from "./host";
import { AttackT, PlacementT, PoseHeadT, RotationT, type SamplesT, type Vec3, VerdictFlags } from "./messages";
import { STEPS_PER_METRE, fromPoint, toDirection, toPoint, toTime } from "./messages";
import { firstKey, mintToken } from "./token";

// From games/arena/game.toml.
const TICK_HZ = 64;
const SNAPSHOT_TICKS = 2;
const INTERPOLATION_TICKS = 0.05 * TICK_HZ;
const COOLDOWN_MS = 100;
const RIFLE = 0;
const HEAD_Y = 1.65;
/** Head, body and legs all stand on the Y axis: a.x, a.y, a.z, b.x, b.y and b.z of each. */
const GRUNT = { rig: 1, ends: [0, 0, 0, HEAD_Y, 1.05, 0.2, 0, 0, 0, 0, 0, 0, HEAD_Y, 1.28, 0.75, 0, 0, 0] };

const [SHOOTER, RUNNER] = [1, 2];
const SHOOTER_AT: Vec3 = [0, 0, 3];
const PATIENCE_MS = 20_000;

/** To and fro along the top of the north wall, at 8 m/s. */
const runnerAt = (tick: number): Vec3 => [Math.abs(((tick / 8) % 16) - 8) - 4, 4, 20.25];
const headOf = ([x, y, z]: Vec3): Vec3 => [x, y + HEAD_Y, z];

function grunt(entity: number, at: Vec3): Pose {
  const head = new PoseHeadT(entity, 0, toPoint(at), new RotationT(0, 0, 0, 32767));
  Object.assign(head, { rig: GRUNT.rig, team: entity, life: 1, scale: 1024, weapons: 1 << RIFLE });
  return { head, ends: GRUNT.ends.map((metres) => Math.round(metres * STEPS_PER_METRE)) };
}

/** Plays the game server. `snapshots` stands for the game's own netcode, which takes poses to its players. */
function runHost(host: Host, snapshots: Map<number, SamplesT>) {
  let tick = 0;
  return setInterval(() => {
    for (; tick <= (performance.now() / 1000) * TICK_HZ; tick++) {
      const samples = host.publish(tick, [grunt(SHOOTER, SHOOTER_AT), grunt(RUNNER, runnerAt(tick))]);
      if (samples && tick % SNAPSHOT_TICKS === 0) snapshots.set(tick, samples);
    }
  }, 2);
}

/** What the player's screen shows at `clock`: the runner a moment ago, between two snapshots. */
function draw(clock: number, snapshots: Map<number, SamplesT>) {
  const view = clock - INTERPOLATION_TICKS;
  const from = Math.floor(view / SNAPSHOT_TICKS) * SNAPSHOT_TICKS;
  const to = from + SNAPSHOT_TICKS;
  const [a, b] = [from, to].map((tick) => snapshots.get(tick)?.heads.find(({ entity }) => entity === RUNNER));
  if (!a?.position || !b?.position) return undefined;

  const [start, end] = [fromPoint(a.position), fromPoint(b.position)];
  const blend = (axis: 0 | 1 | 2) => start[axis] + ((end[axis] - start[axis]) * (view - from)) / SNAPSHOT_TICKS;
  const placement = new PlacementT(Math.floor(view) - from, to - Math.floor(view), 0);
  return { view, placement, runner: [blend(0), blend(1), blend(2)] as Vec3 };
}

/** Shoots until a shot is judged as asked: a hitch of this process gets one refused or clamped. */
async function shoot(player: Client, snapshots: Map<number, SamplesT>, aim: "drawn" | "real") {
  let excuse = "the match did not start";
  while (!player.ended && performance.now() < PATIENCE_MS) {
    await sleep(COOLDOWN_MS * 1.2);
    const clock = player.clock;
    const frame = clock === undefined ? undefined : draw(clock, snapshots);
    // As the runner turns, the two aims are one.
    if (clock === undefined || !frame || Math.abs(frame.runner[0]) > 3) continue;

    const eye = headOf(SHOOTER_AT);
    const attack = new AttackT();
    attack.attacker = SHOOTER;
    attack.weapon = RIFLE;
    attack.fire = toTime(clock);
    attack.view = toTime(frame.view);
    attack.placement = frame.placement;
    attack.origin = toPoint(eye);
    attack.direction = toDirection(eye, headOf(aim === "drawn" ? frame.runner : runnerAt(clock)));

    const verdict = await player.attack(attack);
    if (!verdict) break;
    const outcome = OUTCOMES[verdict.outcome] ?? "unknown";
    if (outcome !== "refused" && (verdict.flags & VerdictFlags.clamped) === 0) {
      const hits = verdict.contacts.filter(({ entity }) => entity !== 0);
      return outcome + hits.map((hit) => `, entity ${hit.entity} capsule ${hit.capsule} damage ${hit.damage}`).join("");
    }
    excuse = outcome === "refused" ? `refused for reason ${verdict.reason}` : "clamped";
  }
  throw new Error(player.ended ?? excuse);
}

async function main() {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { server: text, "key-file": text, game: text, match: text, token: text } });
  const { server, "key-file": keyFile, game: hash, token: hostTokenFile } = values;
  if (!server || !keyFile || !hash) {
    throw new Error("usage: --server ADDRESS --key-file FILE --game HASH [--match N --token HOST_TOKEN_FILE]");
  }

  const key = firstKey(readFileSync(keyFile, "utf8"));
  const game = { hash: BigInt(`0x${hash}`), tickHz: TICK_HZ };
  const match = { match: values.match ? BigInt(values.match) : randomBytes(8).readBigUInt64LE(), game: game.hash };
  const hostToken = hostTokenFile ? readFileSync(hostTokenFile) : mintToken(key, server, { ...match, role: "host" });
  const entities = [{ first: SHOOTER, count: 1 }];
  const playerToken = mintToken(key, server, { ...match, role: "player", player: 1, entities });

  const [host, player] = [new Host(hostToken, game), new Client(playerToken, game)];
  const snapshots = new Map<number, SamplesT>();
  const giveUp = setTimeout(player.close.bind(player, "no verdict came"), 2 * PATIENCE_MS);
  const hosting = runHost(host, snapshots);
  try {
    console.log(`where it is drawn: ${await shoot(player, snapshots, "drawn")}`);
    console.log(`where it really is: ${await shoot(player, snapshots, "real")}`);
  } finally {
    clearTimeout(giveUp);
    clearInterval(hosting);
    host.close();
    player.close();
  }
}

main().catch((error: unknown) => {
  console.error(`duel: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});
