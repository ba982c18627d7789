import type { LevelPage, MatchPage, RigPage } from "./format";
import { Tables } from "./table";

/** The payload is base64 of gzip of: the JSON, a zero byte, the tables. */
export async function readPayload(
  base64: string,
): Promise<{ page: LevelPage | MatchPage | RigPage; tables: Tables }> {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);

  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const split = bytes.indexOf(0);
  return {
    page: JSON.parse(new TextDecoder().decode(bytes.subarray(0, split))) as LevelPage | MatchPage | RigPage,
    tables: new Tables(bytes.subarray(split + 1)),
  };
}
