// hantei-server --dev. The guards are tried with --check, which binds nothing.

import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { Site } from "./support/site.js";

/** Unlike fetch, this can set any header. */
async function statusOf(server, method, path, headers) {
  const [response] = await once(request(`http://${server.admin}${path}`, { method, headers }).end(), "response");
  return response.resume().statusCode;
}

test("--dev hands out tokens for its game with no secret", async (t) => {
  const site = new Site(t);
  const server = await site.devServer(["--game", site.bake("own.hgame", 7)]);
  assert.ok(server.program.out.includes(`http://${server.admin}/dev/token/host`));
  const tokens = new Set();
  for (const holder of ["host", "1", "1", "4294967295"]) {
    const { status, type, body } = await server.call("GET", `/dev/token/${holder}`, undefined, null);
    assert.deepEqual([status, type, Buffer.from(String(body), "base64").length], [200, "text/plain", 2048]);
    tokens.add(String(body));
  }
  assert.equal(tokens.size, 4);
  for (const holder of ["0", "-1", "hots", "4294967296"]) {
    assert.equal((await server.call("GET", `/dev/token/${holder}`)).status, 400, holder);
  }
  const { body } = await server.call("POST", "/v1/tokens", { match: 9, deployment: "standalone" }, null);
  assert.equal(body.server, server.address);
  assert.ok(site.run("hantei-server", ["--check", "--game", "own.hgame"]).stdout.includes(body.game));
});

test("--dev answers no web page and no proxy", async (t) => {
  const server = await new Site(t).devServer();
  const port = server.admin.split(":")[1];
  assert.equal(await statusOf(server, "GET", "/dev/token/1", { host: `localhost:${port}` }), 200);
  for (const headers of [
    { host: `game.example:${port}` },
    { host: `localhost.example:${port}` },
    { host: `192.0.2.1:${port}` },
    { origin: "https://game.example" },
    { "sec-fetch-site": "cross-site" },
    { "x-forwarded-for": "192.0.2.1" },
    { forwarded: "for=192.0.2.1" },
  ]) {
    assert.equal(await statusOf(server, "GET", "/dev/token/1", headers), 403, JSON.stringify(headers));
    assert.equal(await statusOf(server, "POST", "/v1/drain", headers), 403, JSON.stringify(headers));
  }
});

test("--dev does not start beyond loopback or with a secret, wherever that is set", (t) => {
  const site = new Site(t);
  const check = (args, env) => site.run("hantei-server", ["--check", "--dev", ...args], env);
  assert.equal(check(["--listen", "[::1]:40000"], { HANTEI_AGONES: "false" }).status, 0);
  for (const [key, value] of [
    ["listen", "0.0.0.0:40000"],
    ["listen", "[::]:40000"],
    ["admin", "0.0.0.0:40000"],
    ["admin", "off"],
    ["advertise", "192.0.2.1:40000"],
    ["key_file", site.key],
    ["admin_token_file", site.tokenFile],
    ["agones", true],
  ]) {
    const flag = `--${key.replaceAll("_", "-")}`;
    const config = site.write("server.toml", `${key} = ${JSON.stringify(key === "advertise" ? [value] : value)}`);
    for (const { status, stderr } of [
      check([`${flag}=${value}`]),
      check([], { [`HANTEI_${key.toUpperCase()}`]: String(value) }),
      check(["--config", config]),
    ]) {
      assert.notEqual(status, 0, flag);
      assert.match(stderr, new RegExp(`^hantei-server: --dev .*${flag}`));
    }
  }
});

test("only the flag switches --dev on", async (t) => {
  const site = new Site(t);
  const { stderr } = site.run("hantei-server", ["--check", "--config", site.write("server.toml", "dev = true")]);
  assert.match(stderr, /unknown key/);
  const server = await site.server([], { HANTEI_DEV: "true" });
  assert.equal((await server.call("GET", "/dev/token/host")).status, 404);
  assert.equal((await server.call("POST", "/v1/tokens", { match: 1 }, null)).status, 401);
});
