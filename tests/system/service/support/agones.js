// A stand-in for the Agones sidecar, after its REST definitions (sdk.swagger.json and beta.swagger.json).

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const refusal = (message) => [500, { code: 2, message, details: [] }];

export class Sidecar {
  state = "Scheduled";
  ports = [];
  rooms = { count: 0, capacity: 10 };
  /** As "POST /ready". */
  calls = [];
  /** What a server must never send. */
  mistakes = [];
  /** For each call: "hang up", "fail", "garble", "slow", "lose the answer", or nothing. */
  mischief = () => undefined;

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

  /** As the allocator does. */
  allocate() {
    this.state = "Allocated";
    this.rooms.count++;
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
    const rooms = { count: String(this.rooms.count), capacity: String(this.rooms.capacity) };
    const state = { "POST /ready": "Ready", "POST /allocate": "Allocated", "POST /shutdown": "Shutdown" }[call];
    if (state) this.state = state;
    if (state || call === "POST /health") return [200, {}];
    if (call === "GET /v1beta1/counters/rooms") return [200, { name: "rooms", ...rooms }];
    if (call === "PATCH /v1beta1/counters/rooms") return this.#update(JSON.parse(body));
    if (call === "GET /gameserver") {
      const status = { state: this.state, address: "127.0.0.1", ports: this.ports, counters: { rooms } };
      return [200, { object_meta: { name: "hantei-test" }, status }];
    }
    this.mistakes.push(call);
    return [404, { code: 5, message: "Not Found", details: [] }];
  }

  #update(change) {
    const difference = Number(change.countDiff ?? 0);
    // Setting the count would race the allocator.
    if (change.count !== undefined || (difference === 0 && change.capacity === undefined)) {
      this.mistakes.push(JSON.stringify(change));
      return refusal("invalid argument");
    }
    const capacity = Number(change.capacity ?? this.rooms.capacity);
    const count = this.rooms.count + difference;
    if (difference !== 0 && (count < 0 || count > capacity)) return refusal("out of range");
    this.rooms = { count: Math.min(count, capacity), capacity };
    return [200, { name: "rooms", count: String(this.rooms.count), capacity: String(capacity) }];
  }
}
