// The bit stream of docs/snapshots.md.

/** Thrown for bits that break the specification. */
export class BadBits extends Error {}

export function demand(holds: boolean, otherwise: string): asserts holds {
  if (!holds) throw new BadBits(otherwise);
}

export const unzigzag = (value: number) => (value % 2 === 0 ? value / 2 : -(value + 1) / 2);

/** Numbers are exact up to 2^53. */
export class BitReader {
  private next = 0;

  constructor(private readonly bytes: ArrayLike<number>) {}

  flag(): boolean {
    const byte = this.bytes[this.next >> 3];
    demand(byte !== undefined, "the bits end too soon");
    return ((byte >> (this.next++ & 7)) & 1) === 1;
  }

  unsigned(width: number): number {
    let value = 0;
    for (let bit = 0; bit < width; bit++) if (this.flag()) value += 2 ** bit;
    return value;
  }

  float(): number {
    const view = new DataView(new ArrayBuffer(4));
    view.setUint32(0, this.unsigned(32));
    return view.getFloat32(0);
  }

  /** An Exp-Golomb code. */
  code(order: number): number {
    return Number(this.longCode(order));
  }

  /** The same, exact at any size. */
  longCode(order: number): bigint {
    let width = order;
    while (!this.flag()) demand(++width < 64, "a code is too long");
    const low = BigInt(this.unsigned(Math.min(width, 32)));
    const high = BigInt(this.unsigned(width - 32));
    return low + (high << 32n) + (1n << BigInt(width)) - (1n << BigInt(order));
  }

  signed(order: number): number {
    return unzigzag(this.code(order));
  }

  /** An index, of which 255 is none. */
  index(order: number): number {
    return (this.code(order) + 255) % 256;
  }
}
