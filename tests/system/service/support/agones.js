// A stand-in for the Agones sidecar and its GameServer, after Agones 1.56's pkg/sdkserver. As there, a change that the
// server asks for is accepted at once and reaches the GameServer later.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const refusal = (message) => [500, { code: 2, message, details: [] }];
const asText = ({ count, capacity }) => ({ count: String(count), capacity: String(capacity) });
const ADDRESS_PREFERENCE = ["ExternalDNS", "ExternalIP", "InternalDNS", "InternalIP"];
/** Longer than the server's round, so that it always reads the GameServer once before its change is there. */
const PATCH_DELAY_MS = 600;

export class Sidecar {
  state = "Scheduled";
  labels = {};
  addresses = [{ type: "ExternalIP", address: "127.0.0.1" }];
  ports = [];
  rooms = { count: 0, capacity: 10 };
  /** As "POST /ready". */
  calls = [];
  /** What a server must never send. */
  mistakes = [];
  /** For each call: "hang up", "fail", "garble", "slow", "lose the answer", or nothing. */
  mischief = () => undefined;

  /** Changes to the counter that have not reached the GameServer. */
  #batch = { difference: 0 };

  static async open(t) {
    const sidecar = new Sidecar();
    const server = createServer((request, response) => sidecar.#serve(request, response)).listen(0, "127.0.0.1");
    await once(server, "listening");
    // A hook that fails skips those after it, and the test must still end.
    server.unref();
    t.after(() => {
      server.close();
      server.closeAllConnections();
    });
    sidecar.env = { AGONES_SDK_HTTP_PORT: String(server.address().port) };
    return sidecar;
  }

  /** Gives the game server the ports that its shards have bound. */
  route(server) {
    this.ports = server.shards.map((shard, i) => ({ name: `hantei-${i}`, port: Number(shard.split(":").at(-1)) }));
  }

  /** As the allocator does. */
  allocate() {
    this.state = "Allocated";
    this.rooms.count = Math.min(this.rooms.count + 1, this.rooms.capacity);
  }

  async #serve(request, response) {
    const call = `${request.method} ${request.url}`;
    const body = await text(request);
    const mischief = this.mischief(call);
    if (mischief === "hang up") return response.destroy();
    if (mischief === "garble") return response.end('{"status": [');
    if (mischief === "slow") await sleep(700);
    const [status, answer] = mischief === "fail" ? refusal("unavailable") : this.#answer(call, body);
    if (mischief === "lose the answer") return response.destroy();
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(answer));
  }

  #answer(call, body) {
    this.calls.push(call);
    const state = { "POST /ready": "RequestReady", "POST /allocate": "Allocated", "POST /shutdown": "Shutdown" }[call];
    if (state) this.#later(() => this.#enter(state));
    if (state || call === "POST /health") return [200, {}];
    if (call === "GET /v1beta1/counters/rooms") return [200, { name: "rooms", ...asText(this.#batched()) }];
    if (call === "PATCH /v1beta1/counters/rooms") return this.#update(JSON.parse(body));
    if (call === "GET /gameserver") {
      const { state, labels, addresses, ports } = this;
      const preferred = ADDRESS_PREFERENCE.flatMap((wanted) => addresses.filter(({ type }) => type === wanted));
      const status = { state, address: preferred[0]?.address ?? "", addresses, ports };
      const counters = { rooms: asText(this.rooms) };
      return [200, { object_meta: { name: "hantei-test", labels }, status: { ...status, counters } }];
    }
    this.mistakes.push(call);
    return [404, { code: 5, message: "Not Found", details: [] }];
  }

  #later(change) {
    setTimeout(change, PATCH_DELAY_MS).unref();
  }

  #enter(state) {
    if (this.state === "Shutdown") return;
    this.state = state;
    // It is Agones' controller that takes this last step.
    if (state === "RequestReady") setTimeout(() => this.state === state && (this.state = "Ready"), 50).unref();
  }

  /** The counter as it will be once the batch is applied. */
  #batched() {
    const capacity = this.#batch.capacity ?? this.rooms.capacity;
    return { count: Math.max(0, Math.min(this.rooms.count + this.#batch.difference, capacity)), capacity };
  }

  #update(change) {
    const difference = Number(change.countDiff ?? 0);
    // Setting the count would race the allocator.
    if (change.count !== undefined || (difference === 0 && change.capacity === undefined)) {
      this.mistakes.push(JSON.stringify(change));
      return refusal("invalid argument");
    }
    const batch = { ...this.#batch, difference: this.#batch.difference + difference };
    if (change.capacity !== undefined) batch.capacity = Number(change.capacity);
    const count = this.rooms.count + batch.difference;
    if (difference !== 0 && (count < 0 || count > (batch.capacity ?? this.rooms.capacity))) return refusal("out of range");
    this.#batch = batch;
    this.#later(() => {
      this.rooms = this.#batched();
      this.#batch = { difference: 0 };
    });
    return [200, { name: "rooms", ...asText(this.#batched()) }];
  }
}
