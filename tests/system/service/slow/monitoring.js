// Needs prometheus and promtool.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { ROOT, Site, assertSound, until } from "../support/site.js";

const shipped = (name) => readFileSync(join(ROOT, "docker", name), "utf8");

async function freePort() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

test("Prometheus scrapes a loaded server, every query finds data, and an alert fires", async (t) => {
  const site = new Site(t);
  const server = await site.server(["--threads", 2, "--record-dir", "tapes"]);
  site.write("alerts.yml", shipped("prometheus/alerts.yml"));
  const config = site.write("prometheus.yml", shipped("prometheus/prometheus.yml").replace("server:40000", server.admin));
  const web = `127.0.0.1:${await freePort()}`;
  site.start("prometheus", [`--config.file=${config}`, `--web.listen-address=${web}`, "--storage.tsdb.path=data"]);
  assertSound(await site.play(server.shards, { matches: 4, seconds: 25, rtt: 60, loss: 2 }));

  const promtool = (args, input) => {
    const { status, stdout, stderr } = spawnSync("promtool", ["check", ...args], { input, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
  };
  promtool(["config", config]);
  promtool(["metrics"], await server.get("/metrics"));

  const query = async (expr) => {
    const parameters = new URLSearchParams({ query: expr.replaceAll("$__rate_interval", "1m") });
    const { data, error } = await (await fetch(`http://${web}/api/v1/query?${parameters}`)).json();
    assert.equal(error, undefined, expr);
    return data.result.map(({ value }) => Number(value[1]));
  };
  const panels = JSON.parse(shipped("grafana/dashboard.json")).panels.flatMap(({ targets }) => targets);
  // An alert's query finds nothing while all is well, so its thresholds are taken off.
  const { rules } = parse(shipped("prometheus/alerts.yml")).groups[0];
  const alerts = rules.map(({ expr }) => expr.replace(/ (>|<|==) [\d.]+/g, ""));
  for (const expr of [...panels.map(({ expr }) => expr), ...alerts]) {
    const values = await query(expr);
    assert.ok(values.length > 0 && values.every(Number.isFinite), `${expr} gave ${values}`);
  }
  t.diagnostic(`${panels.length} queries of the dashboard and ${alerts.length} of the alerts`);

  assert.deepEqual(await query("ALERTS"), []);
  site.write("key", "no key");
  server.signal("SIGHUP");
  await until("the alert", async () => (await query('ALERTS{alertname="HanteiReloadFailed"}')).length > 0, 60);
});
