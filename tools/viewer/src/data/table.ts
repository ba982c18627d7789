import { Vector3 } from "three";
import { lengthUnit, type TableRef } from "./format";

/** Two rows, and how far between them a moment lies. */
export interface Bracket {
  from: number;
  to: number;
  share: number;
}

export function onRow(row: number): Bracket {
  return { from: row, to: row, share: 0 };
}

export class Table {
  constructor(
    readonly rows: number,
    readonly columns: number,
    /** Row by row. */
    readonly values: Int32Array,
  ) {}

  value(row: number, column: number): number {
    return this.values[row * this.columns + column] ?? 0;
  }

  blend({ from, to, share }: Bracket, column: number): number {
    const start = this.value(from, column);
    return start + (this.value(to, column) - start) * share;
  }

  /** Three columns as one vector. */
  point(at: Bracket, column: number, unit = lengthUnit, out = new Vector3()): Vector3 {
    out.set(this.blend(at, column), this.blend(at, column + 1), this.blend(at, column + 2));
    return out.multiplyScalar(unit);
  }

  /** The rows around a value of the first column, which must rise. Beyond either end, that end. */
  find(key: number): Bracket {
    let from = 0;
    let to = this.rows - 1;
    if (key <= this.value(from, 0)) return onRow(from);
    if (key >= this.value(to, 0)) return onRow(to);
    while (to - from > 1) {
      const middle = (from + to) >> 1;
      if (this.value(middle, 0) <= key) from = middle;
      else to = middle;
    }
    return { from, to, share: (key - this.value(from, 0)) / (this.value(to, 0) - this.value(from, 0)) };
  }
}

/** A table is stored column by column, as the differences between its rows, in zigzag varints. */
function unpack(bytes: Uint8Array, { offset, rows, columns }: TableRef): Table {
  const values = new Int32Array(rows * columns);
  for (let column = 0; column < columns; column++) {
    let value = 0;
    for (let row = 0; row < rows; row++) {
      let zigzag = 0;
      for (let shift = 0, more = true; more; shift += 7) {
        const byte = bytes[offset++] ?? 0;
        zigzag |= (byte & 127) << shift;
        more = byte > 127;
      }
      value = (value + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
      values[row * columns + column] = value;
    }
  }
  return new Table(rows, columns, values);
}

/** Unpacks each table when it is first wanted. */
export class Tables {
  private readonly unpacked = new Map<TableRef, Table>();

  constructor(private readonly bytes: Uint8Array) {}

  get(ref: TableRef): Table {
    const table = this.unpacked.get(ref) ?? unpack(this.bytes, ref);
    this.unpacked.set(ref, table);
    return table;
  }
}
