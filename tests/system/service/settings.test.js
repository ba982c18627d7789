import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADMIN_TOKEN, ROOT, Site } from "./support/site.js";

test("a flag beats a variable, which beats the file", (t) => {
  const site = new Site(t);
  const config = site.write("etc/server.toml", '\ufeffthreads = 2.0\r\nkey_file = "../key"\r\n');
  const shards = (args, env) => /(\d+) shard/.exec(site.run("hantei-server", ["--check", ...args], env).stdout)?.[1];
  assert.equal(shards(["--config", config]), "2");
  assert.equal(shards([], { HANTEI_CONFIG: config, HANTEI_THREADS: "3" }), "3");
  assert.equal(shards(["--config", config, "--threads", "4"], { HANTEI_THREADS: "3" }), "4");
});

test("--check names a mistake in one line", (t) => {
  const site = new Site(t);
  const file = (text) => ["--config", site.write("server.toml", text)];
  const refuses = (words, args, env) => {
    const { status, stderr } = site.run("hantei-server", ["--check", ...args], env);
    assert.ok(status === 1 || status === 2, `${args} gave ${status}`);
    assert.match(stderr, /^hantei-server: [^\n]*\n$/);
    assert.match(stderr, words);
  };
  refuses(/server\.toml:2.*thraeds.*threads/, file("\nthraeds = 2"));
  refuses(/server\.toml:1.*threads.*1 to 256/, file("threads = 0"));
  refuses(/unknown key.*key_file/, file('key = "00"'));
  refuses(/HANTEI_THREADS.*"many"/, [], { HANTEI_THREADS: "many" });
  refuses(/HANTEI_AGONES.*true or false/, [], { HANTEI_AGONES: "perhaps" });
  refuses(/needs --key-file/, ["--listen", "0.0.0.0:40000"]);
  refuses(/--advertise/, ["--listen", "0.0.0.0:40000", "--key-file", site.key]);
  refuses(/no ports for 2 shards/, ["--listen", "127.0.0.1:65535", "--threads", "2"]);
  refuses(/8080/, ["--agones", "--admin", "127.0.0.1:8080"]);
  refuses(/no \.hgame/, ["--game", site.folder]);
  refuses(/16 to 1024/, ["--admin-token-file", site.write("short", "secret")]);
  refuses(/must not be the key/, ["--key-file", site.key, "--admin-token-file", site.key]);
  assert.match(site.run("hantei-server", ["--check"], { HANTEI_THREAD: "2" }).stderr, /did you mean HANTEI_THREADS/);
});

test("the manual lists every setting and every metric", async (t) => {
  const site = new Site(t);
  const manual = readFileSync(join(ROOT, "docs/operations.md"), "utf8");
  const flags = site.run("hantei-server", ["--help"]).stdout.match(/(?<=^ +)--(?!version)[a-z-]+/gm);
  const metrics = String(await (await site.server(["--record-dir", "tapes"])).get("/metrics")).match(/(?<=^# TYPE )\w+/gm);
  assert.ok(flags.length > 15 && metrics.length > 15);
  assert.deepEqual(
    [...flags, ...metrics].filter((name) => !new RegExp(`\`${name}[\` ]`).test(manual)),
    [],
  );
});

test("the log is JSON and holds no secret; tokens name the advertised address; --health sees the server", async (t) => {
  const site = new Site(t);
  const env = { HANTEI_LOG_FORMAT: "json", HANTEI_LOG_LEVEL: "debug", HANTEI_ADVERTISE: "127.0.0.1:7000" };
  const server = await site.server(["--threads", 2], env);
  assert.equal((await server.call("POST", "/v1/tokens", { match: 1 })).body.server, "127.0.0.1:7001");
  assert.equal(site.run("hantei-server", ["--health", "--admin", server.admin]).status, 0);
  const key = readFileSync(site.key, "utf8").trim();
  site.write("key", `${key}"`);
  assert.equal((await server.call("POST", "/v1/reload")).status, 409);
  server.signal("SIGTERM");
  assert.equal(await server.exit, 0);
  assert.equal(site.run("hantei-server", ["--health", "--admin", server.admin]).status, 1);

  const lines = server.log.trim().split("\n").map(JSON.parse);
  assert.ok(lines.some(({ time, level, message }) => Date.parse(time) && level === "error" && /reload/.test(message)));
  assert.ok(!server.log.includes(key.slice(0, 16)) && !server.log.includes(ADMIN_TOKEN));
});
