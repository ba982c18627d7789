import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { ADMIN_TOKEN, ROOT, Site, assertSound, until } from "./support/site.js";

const api = parse(readFileSync(join(ROOT, "server/admin/openapi.yaml"), "utf8"));
const operations = Object.entries(api.paths).flatMap(([path, item]) =>
  Object.keys(item)
    .filter((key) => key !== "parameters")
    .map((method) => `${method.toUpperCase()} ${path}`),
);

/** Users must allow for new keys. Here a key that the file does not name is a mistake. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, value) =>
    value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
  );

function assertFits(schema, value) {
  const fits = new Ajv({ strict: false }).compile(closed({ ...schema, components: api.components }));
  assert.ok(fits(value), JSON.stringify({ value, errors: fits.errors }));
}

/** Calls an operation, and holds the request and the answer to the OpenAPI file. */
async function ask(server, operation, { id, body, status = 200 } = {}) {
  const [method, path] = operation.split(" ");
  const { requestBody, responses } = api.paths[path][method.toLowerCase()];
  if (body && status < 300) assertFits(requestBody.content["application/json"].schema, body);
  const answer = await server.call(method, path.replace(/\{.*\}/, id), body);
  assert.equal(answer.status, status, `${operation}: ${JSON.stringify(answer.body)}`);
  const listed = responses[status] ?? (status >= 400 && responses.default);
  const { content = {} } = listed.$ref ? api.components.responses[listed.$ref.split("/").at(-1)] : listed;
  assert.deepEqual(Object.keys(content), answer.type ? [answer.type] : []);
  if (answer.type === "application/json") assertFits(content[answer.type].schema, answer.body);
  return answer.body;
}

describe("the admin API", { concurrency: true }, () => {
  test("has just the routes of the OpenAPI file, and guards those that it says", async (t) => {
    const server = await new Site(t).server();
    assert.deepEqual((await server.call("GET", "/nowhere")).body.routes.sort(), [...operations].sort());
    for (const operation of operations) {
      const [method, path] = operation.split(" ");
      const isOpen = api.paths[path][method.toLowerCase()].security?.length === 0;
      for (const token of ["", `${ADMIN_TOKEN}x`, ADMIN_TOKEN.toUpperCase()]) {
        const { status } = await server.call(method, path.replace(/\{.*\}/, "1"), undefined, token);
        assert.equal(status, isOpen ? 200 : 401, operation);
      }
    }
    assert.equal((await server.call("PUT", "/v1/drain")).status, 405);
  });

  test("answers every route as that file says, for a real match", async (t) => {
    const site = new Site(t);
    const game = site.bake("games/a.hgame", 30);
    const server = await site.server(["--threads", 2, "--game", game, "--record-dir", site.path("tapes")]);
    const asked = new Set();
    const call = (operation, options) => ask(server, asked.add(operation) && operation, options);

    const report = await site.play([server.shards[1]], { seconds: 2, rtt: 60, game, cheat: "rapid-fire" });
    assertSound(report);
    for (const probe of ["/livez", "/readyz", "/metrics"]) await call(`GET ${probe}`);
    const [match] = (await call("GET /v1/matches")).matches;
    const id = match.match;
    const cheater = (await call("GET /v1/matches/{match}", { id })).players.find(({ player }) => player === 1);
    assert.ok(cheater.refused.cooldown >= report.cheat_refused.cooldown && cheater.rtt_ms >= 55);
    assert.equal(await server.metric('hantei_verdicts_total{outcome="refused",reason="cooldown"'), cheater.refused.cooldown);
    const attacks = match.players.reduce((sum, player) => sum + player.attacks, 0);
    assert.equal(await server.metric("hantei_verdicts_total"), attacks);
    assert.equal(await server.metric("hantei_matches"), 1);

    const minted = await call("POST /v1/tokens", { body: { match: id, role: "observer", player: 9 } });
    assert.deepEqual([minted.server, minted.game], [server.shards[1], match.game]);
    assert.equal(Buffer.from(minted.token, "base64").length, 2048);
    assert.deepEqual(await call("GET /v1/games"), await call("POST /v1/reload"));
    assert.deepEqual(await call("GET /v1/games/{hash}", { id: match.game }), readFileSync(game));

    await call("DELETE /v1/matches/{match}", { id, status: 204 });
    await call("GET /v1/matches/{match}", { id, status: 404 });
    await until("the whole recording", async () => {
      const { name } = (await call("GET /v1/recordings")).recordings.find((each) => each.match === id);
      const file = site.write("got.hrec", await call("GET /v1/recordings/{name}", { id: name }));
      const replayed = site.replay(file);
      return !replayed.cut_short && replayed.verdicts === attacks && replayed.changed === 0;
    });
    await call("GET /v1/recordings/{name}", { id: "..%2Fkey", status: 404 });
    await call("POST /v1/drain", { body: { deadline_s: 60 }, status: 202 });
    assert.equal(await server.exit, 0);
    assert.deepEqual([...asked].sort(), [...operations].sort());
  });

  test("knows every key of a token that the file names, and explains a mistake", async (t) => {
    const server = await new Site(t).server();
    const { properties } = api.paths["/v1/tokens"].post.requestBody.content["application/json"].schema;
    const mistakes = [
      ...Object.keys(properties).map((key) => [{ match: 1, [key]: [] }, new RegExp(`^${key}: must be`)]),
      [{}, /match: is missing/],
      [{ mtach: 1 }, /"mtach".*match/],
      [{ match: -1 }, /whole number/],
      [{ match: 1, role: "hots" }, /"hots".*host/],
      [{ match: 1, game: "0123456789abcdef" }, /no new match can have/],
      ["{", /one JSON object/],
      ["[".repeat(16_000), /one JSON object/],
    ];
    for (const [body, words] of mistakes) {
      assert.match((await ask(server, "POST /v1/tokens", { body, status: 400 })).error, words);
    }
  });

  test("limits a request's size and time", async (t) => {
    const server = await new Site(t).server();
    await ask(server, "POST /v1/tokens", { body: " ".repeat(17_000), status: 413 });
    const socket = connect(Number(server.admin.split(":")[1]), "127.0.0.1").resume();
    socket.write("GET /livez HTTP/1.1\r\nX: ");
    const dribble = setInterval(() => socket.write("x"), 200);
    t.after(() => clearInterval(dribble));
    await server.get("/livez");
    await once(socket, "end", { signal: AbortSignal.timeout(20_000) });
    socket.destroy();
  });
});
