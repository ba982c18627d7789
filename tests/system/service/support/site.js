// The real programs on loopback, in a scratch folder.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const ADMIN_TOKEN = "an-admin-token-for-tests";
const BIN = process.env.HANTEI_BIN ?? join(ROOT, "build/release/bin");
const CLEAN_ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(HANTEI|AGONES)_/.test(name)));

/** The first truthy value that `look` gives. */
export async function until(what, look, seconds = 30) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`waited ${seconds} s for ${what}`);
}

export function assertSound(report) {
  const { lost, duplicated, mispredicted, disconnects, unconnected } = report;
  const none = { lost: 0, duplicated: 0, mispredicted: 0, disconnects: 0, unconnected: 0 };
  assert.deepEqual({ lost, duplicated, mispredicted, disconnects, unconnected }, none);
  assert.ok(report.seen_hits_confirmed > 0);
}

/** A running hantei-server. */
class Server {
  constructor(program) {
    Object.assign(this, { program, exit: program.exit });
    this.shards = [...program.out.matchAll(/^listening on (.*)$/gm)].map((found) => found[1]);
    this.address = this.shards[0];
    this.admin = /^admin on (.*)$/m.exec(program.out)[1];
  }

  get log() {
    return this.program.err;
  }

  signal(name) {
    this.program.child.kill(name);
  }

  async call(method, path, body, token = ADMIN_TOKEN) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(`http://${this.admin}${path}`, { method, headers, body: text });
    const bytes = Buffer.from(await response.arrayBuffer());
    const type = response.headers.get("content-type")?.split(";")[0];
    return { status: response.status, type, body: type === "application/json" ? JSON.parse(bytes) : bytes };
  }

  async get(path) {
    const { status, body } = await this.call("GET", path);
    assert.equal(status, 200, path);
    return body;
  }

  /** The sum of the series with this name, or this name and these labels. */
  async metric(prefix) {
    const lines = String(await this.get("/metrics")).split("\n");
    const found = lines.filter((line) => line.startsWith(prefix) && /[ {}]/.test(line[prefix.length]));
    assert.notEqual(found.length, 0, `there is no metric ${prefix}`);
    return found.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  /** Waits until this many matches have had attacks. */
  playing(count = 1) {
    return until(`${count} matches`, async () => {
      const { matches } = await this.get("/v1/matches");
      const busy = matches.filter(({ players }) => players.some(({ attacks }) => attacks > 0));
      return busy.length >= count && busy;
    });
  }
}

/** Everything that it starts or writes goes when the test ends. */
export class Site {
  #programs = [];

  constructor(t) {
    this.folder = mkdtempSync(join(tmpdir(), "hantei-"));
    t.after(async () => {
      this.stop("");
      await Promise.all(this.#programs.map(({ exit }) => exit));
      rmSync(this.folder, { recursive: true });
      for (const { err } of this.#programs) assert.doesNotMatch(err, /Sanitizer|runtime error/);
    });
    this.key = this.write("key", this.run("hantei", ["key"]).stdout);
    this.tokenFile = this.write("admin-token", `${ADMIN_TOKEN}\n`);
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, contents) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), contents);
    return this.path(name);
  }

  /** The built-in game with another rifle. */
  bake(name, damage) {
    const toml = readFileSync(join(ROOT, "games/arena/game.toml"), "utf8");
    const source = this.write("game.toml", toml.replace("\ndamage = 25\n", `\ndamage = ${damage}\n`));
    assert.equal(this.run("hantei", ["bake", source, "-o", this.write(name, "")]).status, 0);
    return this.path(name);
  }

  run(name, args, env = {}) {
    return spawnSync(join(BIN, name), args, { ...this.#options(env), encoding: "utf8", timeout: 60_000 });
  }

  start(command, args, env = {}) {
    const child = spawn(command, args.map(String), this.#options(env));
    const program = { child, out: "", err: "", exit: once(child, "close").then(([code, signal]) => code ?? signal) };
    child.stdout.on("data", (text) => (program.out += text));
    child.stderr.on("data", (text) => (program.err += text));
    this.#programs.push(program);
    return program;
  }

  /** Kills those of its programs that have this name. */
  stop(name) {
    for (const { child } of this.#programs) if (child.spawnfile.endsWith(name)) child.kill("SIGKILL");
  }

  /** `prelude` is for the shell that then becomes the server: a limit, or a redirection. */
  startServer(args = [], env = {}, prelude = "") {
    const usual = ["--listen", "127.0.0.1:0", "--key-file", this.key, "--admin-token-file", this.tokenFile];
    const [program, all] = [join(BIN, "hantei-server"), [...usual, ...args]];
    if (!prelude) return this.start(program, all, env);
    return this.start("sh", ["-ec", `${prelude}; exec "$0" "$@"`, program, ...all], env);
  }

  server(args, env, prelude) {
    return this.adopt(this.startServer(args, env, prelude));
  }

  devServer(args = []) {
    return this.adopt(this.start(join(BIN, "hantei-server"), ["--dev", "--listen", "127.0.0.1:0", ...args]));
  }

  /** The report of `hantei replay`. */
  replay(file) {
    const { stdout, stderr } = this.run("hantei", ["replay", file, "--report", "-"]);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  }

  /** Waits for a server to be up. */
  async adopt(program) {
    await until("the server", () => program.child.exitCode !== null || /^admin on .*\n/m.test(program.out));
    assert.equal(program.child.exitCode, null, program.err);
    return new Server(program);
  }

  /** Gives hantei-sim's report, with its status and its complaints. */
  async play(addresses, flags) {
    const all = { players: 3, "key-file": this.key, report: "-", ...flags };
    const args = Object.entries(all).flatMap(([name, value]) => [`--${name}`, ...(value === true ? [] : [value])]);
    const sim = this.start(join(BIN, "hantei-sim"), [...addresses.flatMap((to) => ["--server", to]), ...args]);
    const status = await sim.exit;
    return { ...JSON.parse(sim.out || "{}"), status, complaint: sim.err };
  }

  #options(env) {
    return { cwd: this.folder, env: { ...CLEAN_ENV, ...env } };
  }
}
