// Clients that tie up a server's admin port.

import { once } from "node:events";
import { truncateSync } from "node:fs";
import { connect } from "node:net";
import { ADMIN_TOKEN } from "./site.js";

/** Connections that send `request`, if there is one, and then neither write nor read. */
export function hold(t, server, count, request = "") {
  const open = async () => {
    const socket = connect(Number(server.admin.split(":")[1]), "127.0.0.1").on("error", () => {});
    t.after(() => socket.destroy());
    await once(socket, "connect");
    if (!request) return socket.resume();
    socket.write(request);
    await once(socket, "readable");
    socket.status = Number(String(socket.read(12)).slice(9));
    return socket;
  };
  return Promise.all(Array.from({ length: count }, open));
}

/** Downloads that stall partway through a file of 256 MB, in the server's folder `tapes`. */
export function stallDownloads(t, site, server, count) {
  const name = "match-1-20300101T120000Z.hrec";
  truncateSync(site.write(`tapes/${name}`, "HREC\r\n\x1a\n"), 256 << 20);
  const headers = `Host: test\r\nAuthorization: Bearer ${ADMIN_TOKEN}`;
  return hold(t, server, count, `GET /v1/recordings/${name} HTTP/1.1\r\n${headers}\r\n\r\n`);
}

/** The statuses of the routes that must always answer. */
export async function urgentStatuses(server) {
  const calls = [["GET", "/livez"], ["GET", "/readyz"], ["GET", "/metrics"], ["POST", "/v1/tokens", { match: 1 }]];
  return (await Promise.all(calls.map((call) => server.call(...call)))).map(({ status }) => status);
}
