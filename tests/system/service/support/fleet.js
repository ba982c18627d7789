// A stand-in for Agones' allocator, its autoscaler, and its Fleet and GameServerSet controllers, after Agones 1.56's
// pkg/gameserverallocations, pkg/fleetautoscalers, pkg/fleets and pkg/gameserversets. Its pods are real servers.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { Sidecar } from "./agones.js";
import { ROOT } from "./site.js";

/** What the chart gives for one shard of 4 matches and a buffer of 4. slow/manifests.js holds the chart to it. */
export const CHART = {
  rooms: { count: 0, capacity: 4 },
  rollingUpdate: { maxSurge: "25%", maxUnavailable: 1 },
  overflowLabels: { "hantei-retiring": "true" },
  policy: { type: "Buffer", buffer: { bufferSize: 2, maxReplicas: 2500 } },
};

const { selectors } = parse(readFileSync(join(ROOT, "docker/helm/examples/allocation.yaml"), "utf8")).spec;
const inState = (pods, wanted) => pods.filter(({ sidecar }) => sidecar.state === wanted);

function selects({ gameServerState, matchLabels, matchExpressions = [], counters }, { state, labels, rooms }) {
  return (
    state === gameServerState &&
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator }) => operator === "DoesNotExist" && !(key in labels)) &&
    rooms.capacity - rooms.count >= counters.rooms.minAvailable
  );
}

export class Fleet {
  /** Every pod that it has made, as { version, sidecar, started }. `started` is the promise of its server. */
  made = [];
  version = 1;
  /** How many game servers each version's GameServerSet should have. */
  #wanted = { 1: 0, 2: 0 };

  constructor(t, site) {
    Object.assign(this, { t, site });
  }

  /** Those that are not being deleted, of one version or all. */
  pods(version = undefined) {
    return this.made.filter((pod) => pod.sidecar.state !== "Shutdown" && pod.version === (version ?? pod.version));
  }

  /** The pod that an allocation would get. */
  select() {
    return selectors.flatMap((selector) => this.pods().filter(({ sidecar }) => selects(selector, sidecar)))[0];
  }

  /** One turn of every controller. */
  async sync() {
    const { bufferSize, maxReplicas } = CHART.policy.buffer;
    const replicas = Math.min(inState(this.pods(), "Allocated").length + bufferSize, maxReplicas);
    if (this.version === 1) this.#wanted[1] = replicas;
    else this.#rollOut(replicas);
    for (const version of [1, 2]) await this.#reconcile(version);
  }

  #rollOut(replicas) {
    const [old, fresh] = [this.pods(1), this.pods(2)];
    const before = this.#wanted[2];
    const room = Math.max(replicas - inState(old, "Allocated").length, 0);
    if (this.#wanted[1] === 0) {
      this.#wanted[2] = room;
      return;
    }
    const surge = Math.ceil((replicas * parseInt(CHART.rollingUpdate.maxSurge)) / 100);
    if (before === fresh.length) this.#wanted[2] = Math.min(before + surge, replicas + surge - old.length, room);

    // The old set shrinks by the new set's size before this turn, so the first turn deletes before anything starts.
    const ready = inState(this.pods(), "Ready").length;
    const surplus = ready - Math.min(ready - CHART.rollingUpdate.maxUnavailable, replicas);
    const starting = before - inState(fresh, "Ready").length - inState(fresh, "Allocated").length;
    if (surplus <= starting || this.#wanted[1] !== old.length) return;
    this.#wanted[1] = inState(old, "Allocated").length === old.length ? 0 : Math.max(this.#wanted[1] - surplus, 0);
  }

  async #reconcile(version) {
    const [pods, wanted] = [this.pods(version), this.#wanted[version]];
    const allocated = inState(pods, "Allocated");
    for (const { sidecar } of allocated.slice(wanted)) Object.assign(sidecar.labels, CHART.overflowLabels);
    // Game servers that are not Ready yet are deleted first, and those that are Allocated never.
    const ready = inState(pods, "Ready");
    const unready = pods.filter((pod) => !allocated.includes(pod) && !ready.includes(pod));
    for (const pod of [...ready, ...unready].slice(Math.max(wanted - allocated.length, 0))) {
      pod.sidecar.state = "Shutdown";
      pod.started.then((server) => server.signal("SIGTERM"));
    }
    for (let count = pods.length; count < wanted; count++) await this.#create(version);
  }

  async #create(version) {
    const sidecar = await Sidecar.open(this.t);
    Object.assign(sidecar, { rooms: { ...CHART.rooms }, labels: { "agones.dev/fleet": "hantei" } });
    const started = this.site.server(["--agones"], sidecar.env).then((server) => {
      sidecar.route(server);
      return server;
    });
    this.made.push({ version, sidecar, started });
  }
}
