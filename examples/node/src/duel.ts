// A duel in the built-in arena, with this one process as backend, host and player. The player shoots twice at a
// runner: where it is drawn, which hits, and where it really is by now, which misses.

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Client, OUTCOMES } from "./client";
import { readGame } from "./game";
import { Host, type PlainPose } from "./host";
import { AttackT, PlacementT, PoseHeadT, RotationT, VerdictFlags, toDirection, toPoint, toTime } from "./messages";
import { Form } from "./pose";
import { capsulesOf } from "./skeleton";
import { firstKey, mintToken } from "./token";
import type { Vec3 } from "./vectors";

// From games/arena/game.toml.
const COOLDOWN_MS = 100;
const RIFLE = 0;
const HEAD_Y = 1.65;
const GRUNT = 1;

const [SHOOTER, RUNNER] = [1, 2];
const SHOOTER_AT: Vec3 = [0, 0, 3];
const PATIENCE_MS = 20_000;

/** To and fro along the top of the north wall, at 8 m/s. */
const runnerAt = (tick: number): Vec3 => [Math.abs(((tick / 8) % 16) - 8) - 4, 4, 20.25];
const headOf = ([x, y, z]: Vec3): Vec3 => [x, y + HEAD_Y, z];

function grunt(entity: number, at: Vec3): PlainPose {
  const head = new PoseHeadT(entity, 0, toPoint(at), new RotationT(0, 0, 0, 32767));
  Object.assign(head, { rig: GRUNT, team: entity, life: 1, scale: 1024, weapons: 1 << RIFLE, form: Form.rest });
  return { head, ends: [] };
}

/** Plays the game server. */
function runHost(host: Host) {
  let tick = 0;
  return setInterval(() => {
    for (; tick <= (performance.now() / 1000) * host.game.tickHz; tick++) {
      host.publish(tick, [grunt(SHOOTER, SHOOTER_AT), grunt(RUNNER, runnerAt(tick))]);
    }
  }, 2);
}

/** What the player's screen shows at `clock`: the runner's head a moment ago, between two of the server's snapshots. */
function draw({ game, snapshots }: Client, clock: number) {
  const view = clock - game.interpolation;
  const from = Math.floor(view / game.snapshotInterval) * game.snapshotInterval;
  const to = from + game.snapshotInterval;
  const [a, b] = [from, to].map((tick) => snapshots.at(tick)?.bodies.get(RUNNER));
  if (!a || !b || a === "withheld" || b === "withheld") return undefined;

  const head = capsulesOf(game.rigs, a, b, (view - from) / game.snapshotInterval)[0]?.[0];
  return head && { view, head, placement: new PlacementT(Math.floor(view) - from, to - Math.floor(view), 0) };
}

/** Shoots until a shot is judged as asked: a hitch of this process gets one refused or clamped. */
async function shoot(player: Client, aim: "drawn" | "real") {
  let excuse = "the match did not start";
  while (!player.ended && performance.now() < PATIENCE_MS) {
    await sleep(COOLDOWN_MS * 1.2);
    const clock = player.clock;
    const frame = clock === undefined ? undefined : draw(player, clock);
    // As the runner turns, the two aims are one.
    if (clock === undefined || !frame || Math.abs(frame.head[0]) > 3) continue;

    const eye = headOf(SHOOTER_AT);
    const attack = new AttackT();
    attack.attacker = SHOOTER;
    attack.weapon = RIFLE;
    attack.fire = toTime(clock);
    attack.view = toTime(frame.view);
    attack.placement = frame.placement;
    attack.origin = toPoint(eye);
    attack.direction = toDirection(eye, aim === "drawn" ? frame.head : headOf(runnerAt(clock)));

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
  const { server, "key-file": keyFile, game: gameFile, token: hostTokenFile } = values;
  if (!server || !keyFile || !gameFile) {
    throw new Error("usage: --server ADDRESS --key-file FILE --game arena.hgame [--match N --token HOST_TOKEN_FILE]");
  }

  const key = firstKey(readFileSync(keyFile, "utf8"));
  const game = readGame(readFileSync(gameFile));
  const match = { match: values.match ? BigInt(values.match) : randomBytes(8).readBigUInt64LE(), game: game.hash };
  const hostToken = hostTokenFile ? readFileSync(hostTokenFile) : mintToken(key, server, { ...match, role: "host" });
  const entities = [{ first: SHOOTER, count: 1 }];
  const playerToken = mintToken(key, server, { ...match, role: "player", player: 1, entities });

  const [host, player] = [new Host(hostToken, game), new Client(playerToken, game)];
  const giveUp = setTimeout(player.close.bind(player, "no verdict came"), 2 * PATIENCE_MS);
  const hosting = runHost(host);
  try {
    console.log(`where it is drawn: ${await shoot(player, "drawn")}`);
    console.log(`where it really is: ${await shoot(player, "real")}`);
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
