// Needs helm and docker-compose. No cluster or engine is asked: the server checks the settings that it would get.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse, parseAllDocuments } from "yaml";
import { ROOT, Site } from "../support/site.js";

const docker = join(ROOT, "docker");
const run = (program, ...args) => execFileSync(program, args, { cwd: docker, encoding: "utf8" });
const pairs = (text) => Object.fromEntries(text.split(" ").map((pair) => pair.split("=")));
const imageEnv = pairs(/^ENV (.*)$/m.exec(readFileSync(join(docker, "Dockerfile"), "utf8"))[1]);
const envOf = ({ env }) => Object.fromEntries(env.filter(({ value }) => value).map(({ name, value }) => [name, value]));

function assertAccepted(t, given) {
  const site = new Site(t);
  site.bake("games/arena.hgame", 25);
  const here = (value) =>
    value.replace(/^\/var\/lib\/hantei(\/secrets)?/, site.folder).replace(/\$\(NODE_IP\)|server(?=:)/, "127.0.0.1");
  const env = Object.fromEntries(Object.entries({ ...imageEnv, ...given }).map(([name, value]) => [name, here(value)]));
  const { status, stderr } = site.run("hantei-server", ["--check"], env);
  assert.deepEqual([status, stderr], [0, ""]);
}

test("the compose file is valid, and its secrets are made once", (t) => {
  const { services } = parse(run("docker-compose", "--profile", "load-test", "config"));
  assert.deepEqual(Object.keys(services).sort(), ["grafana", "load-test", "prometheus", "secrets", "server"]);
  assertAccepted(t, services.server.environment);

  const site = new Site(t);
  const folder = join(site.write("secrets/.keep", ""), "..");
  const script = services.secrets.command[0].replaceAll("$$", "$").replace("/var/lib/hantei/secrets", folder);
  const makeKey = () => run("sh", "-euc", script) + readFileSync(join(folder, "key"), "utf8");
  assert.equal(makeKey(), makeKey());
  const files = ["--key-file", join(folder, "key"), "--admin-token-file", join(folder, "admin-token")];
  assert.equal(site.run("hantei-server", ["--check", ...files]).status, 0);
});

for (const [agones, kinds] of [
  [true, ["Fleet", "FleetAutoscaler"]],
  [false, ["Deployment", "Service"]],
]) {
  test(`the chart makes a ${kinds.join(" and a ")}`, (t) => {
    const values = `agones.enabled=${agones},threads=2,gamesVolume.configMap.name=g,recordingsVolume.emptyDir.sizeLimit=9Gi`;
    run("helm", "lint", "--strict", "helm/hantei", "--set", `agones.enabled=${agones}`);
    const made = parseAllDocuments(run("helm", "template", "hantei", "helm/hantei", "--set", values));
    const byKind = Object.fromEntries(made.map((each) => each.toJS()).map((each) => [each.kind, each]));
    assert.deepEqual(Object.keys(byKind).sort(), kinds);

    const { spec } = byKind[kinds[0]].spec.template;
    const [container] = (agones ? spec.template.spec : spec).containers;
    const udp = (agones ? spec : container).ports.filter(({ protocol }) => protocol === "UDP");
    assert.deepEqual(
      udp.map(({ name, containerPort }) => `${name}:${containerPort}`),
      ["hantei-0:40000", "hantei-1:40001"],
    );
    assertAccepted(t, envOf(container));
  });
}

test("the example of a sidecar has good settings", (t) => {
  const { spec } = parse(readFileSync(join(docker, "helm/examples/sidecar.yaml"), "utf8"));
  assertAccepted(t, envOf(spec.template.spec.initContainers[0]));
});
