// Little-endian building blocks, and the two constants that tokens and packets share.

export const u8 = (value: number | bigint) => u64(value).subarray(0, 1);
export const u16 = (value: number | bigint) => u64(value).subarray(0, 2);
export const u32 = (value: number | bigint) => u64(value).subarray(0, 4);

export function u64(value: number | bigint): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(value));
  return bytes;
}

export const join = (...parts: Uint8Array[]) => Buffer.concat(parts);

/** The parts, then zeros up to `size`. */
export const padded = (size: number, ...parts: Uint8Array[]) => Buffer.concat([...parts, Buffer.alloc(size)], size);

/** The session's version, then Hantei's protocol id. */
export const PREAMBLE = Buffer.from("NETCODE 1.02\0HANTEI01", "latin1");
