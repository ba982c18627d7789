// Needs helm and docker-compose. No cluster or engine is asked: the server checks the settings that it would get.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse, parseAllDocuments } from "yaml";
import { CHART } from "../support/fleet.js";
import { ROOT, Site } from "../support/site.js";

const docker = join(ROOT, "docker");
const run = (program, ...args) => execFileSync(program, args, { cwd: docker, encoding: "utf8", stdio: "pipe" });
const pairs = (text) => Object.fromEntries(text.split(" ").map((pair) => pair.split("=")));
const envOfImage = (file) => pairs(/^ENV (.*)$/m.exec(readFileSync(join(docker, file), "utf8"))[1]);
const imageEnv = envOfImage("Dockerfile");
const envOf = ({ env }) => Object.fromEntries(env.filter(({ value }) => value).map(({ name, value }) => [name, value]));

const AS_DEPLOYMENT = "agones.enabled=false,deployment.advertiseHost=$(NODE_IP)";

/** The chart's objects by kind, with its pod's spec as `pod`. */
function render(values) {
  const made = parseAllDocuments(run("helm", "template", "hantei", "helm/hantei", "--set", values));
  const byKind = Object.fromEntries(made.map((each) => each.toJS()).map((each) => [each.kind, each]));
  const pod = (byKind.Fleet?.spec.template ?? byKind.Deployment).spec.template.spec;
  return { byKind, pod };
}

function assertAccepted(t, given) {
  const site = new Site(t);
  site.bake("games/arena.hgame", 25);
  const here = (value) =>
    value
      .replace(/^\/var\/lib\/hantei(\/secrets)?/, site.folder)
      .replace("[$(NODE_IP)]", "[::1]")
      .replace("$(NODE_NAME)", "localhost")
      .replace(/\$\(NODE_IP\)|server(?=:)/, "127.0.0.1");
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
    const mode = agones ? "agones.enabled=true" : AS_DEPLOYMENT;
    run("helm", "lint", "--strict", "helm/hantei", "--set", mode);
    const volumes = "gamesVolume.persistentVolumeClaim.claimName=g,recordingsVolume.emptyDir.sizeLimit=9Gi";
    const { byKind, pod } = render(`${mode},threads=2,${volumes}`);
    assert.deepEqual(Object.keys(byKind).sort(), kinds);

    const { spec } = byKind[kinds[0]].spec.template;
    const [container] = pod.containers;
    assert.equal(pod.automountServiceAccountToken, agones ? undefined : false);
    const udp = (agones ? spec : container).ports.filter(({ protocol }) => protocol === "UDP");
    assert.deepEqual(
      udp.map(({ name, containerPort }) => `${name}:${containerPort}`),
      ["hantei-0:40000", "hantei-1:40001"],
    );
    assertAccepted(t, envOf(container));
  });
}

test("the chart's Fleet is the one that is played through an upgrade", () => {
  const { Fleet, FleetAutoscaler } = render("matchesPerShard=4,agones.buffer=4").byKind;
  const rendered = {
    rooms: Fleet.spec.template.spec.counters.rooms,
    rollingUpdate: Fleet.spec.strategy.rollingUpdate,
    overflowLabels: Fleet.spec.allocationOverflow.labels,
    policy: FleetAutoscaler.spec.policy,
  };
  assert.deepEqual(rendered, CHART);
  assert.equal(render("agones.buffer=101").byKind.FleetAutoscaler.spec.policy.buffer.bufferSize, 3);
});

test("a pod outlives its drain, and may be evicted by whatever waits that long", () => {
  for (const [values, gracePeriod, eviction] of [
    ["threads=1", 1810, "OnUpgrade"],
    ["drainDeadlineSeconds=590", 600, "Always"],
    ["drainDeadlineSeconds=3600", 3610, "Never"],
    ["drainDeadlineSeconds=0", 604810, "Never"],
    ["agones.eviction=Always", 1810, "Always"],
  ]) {
    const { byKind, pod } = render(values);
    const got = [pod.terminationGracePeriodSeconds, byKind.Fleet.spec.template.spec.eviction.safe];
    assert.deepEqual(got, [gracePeriod, eviction], values);
  }
});

test("a server that is reached over IPv6 listens on it", (t) => {
  for (const values of ["ipv6=true", "agones.enabled=false,deployment.advertiseHost=[$(NODE_IP)]"]) {
    const env = envOf(render(values).pod.containers[0]);
    assert.deepEqual([env.HANTEI_LISTEN, env.HANTEI_ADMIN], ["[::]:40000", "[::]:40000"]);
    assertAccepted(t, env);
  }
});

test("each node can be advertised by its name", (t) => {
  const [container] = render("agones.enabled=false,deployment.advertiseHost=$(NODE_NAME)").pod.containers;
  // Kubernetes expands only the variables that come earlier.
  const names = container.env.map(({ name }) => name);
  assert.ok(names.slice(0, names.indexOf("HANTEI_ADVERTISE")).includes("NODE_NAME"));
  assertAccepted(t, envOf(container));
});

test("values that cannot work are refused by name", () => {
  assert.throws(() => render("agones.enabled=false"), /deployment\.advertiseHost must say/);
  assert.throws(() => render("agones.maxCapacity=150"), /agones\.maxCapacity must be at least 200/);
  assert.throws(() => render("agones.eviction=Sometimes"), /agones\.eviction is Sometimes/);
});

test("the example of a sidecar has good settings, and hides the service account's token from Hantei", (t) => {
  const pod = parse(readFileSync(join(docker, "helm/examples/sidecar.yaml"), "utf8")).spec.template.spec;
  const [hantei] = pod.initContainers;
  assertAccepted(t, { ...envOfImage("helm/examples/games.Dockerfile"), ...envOf(hantei) });
  const mask = hantei.volumeMounts.find(({ mountPath }) => mountPath === "/var/run/secrets/kubernetes.io/serviceaccount");
  assert.deepEqual(pod.volumes.find(({ name }) => name === mask.name).emptyDir, {});
});
