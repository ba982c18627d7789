import {
  BoxGeometry,
  type Color,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from "three";
import type { Box } from "../data/format";
import type { Bracket, Table } from "../data/table";

/** A box is this cube, under the matrix of its halves and its centre. */
export const cube = new BoxGeometry(2, 2, 2);
export const cubeEdges = new EdgesGeometry(cube);

export function boxMatrix({ centre, halves: [x, y, z] }: Box): Matrix4 {
  const axes = new Matrix4().makeBasis(new Vector3(...x), new Vector3(...y), new Vector3(...z));
  return axes.setPosition(...centre);
}

/** The box in twelve columns of a table. */
export function boxInTable(table: Table, at: Bracket, column: number): Matrix4 {
  const point = (index: number) => table.point(at, column + 3 * index);
  return new Matrix4().makeBasis(point(1), point(2), point(3)).setPosition(point(0));
}

class OutlinedBox extends Mesh<BoxGeometry, MeshLambertMaterial> {
  readonly outline = new LineSegments(cubeEdges, new LineBasicMaterial());

  constructor() {
    super(cube, new MeshLambertMaterial({ transparent: true, depthWrite: false }));
    this.matrixAutoUpdate = false;
    this.add(this.outline);
  }
}

/** The few boxes that move: doors, shields and hazards. */
export class Boxes extends Group {
  private readonly pool: OutlinedBox[] = [];

  clearAll(): void {
    this.clear();
  }

  put(matrix: Matrix4, colour: Color, opacity: number): void {
    const box = (this.pool[this.children.length] ??= new OutlinedBox());
    box.matrix.copy(matrix);
    box.matrixWorldNeedsUpdate = true;
    box.material.color.copy(colour);
    box.material.opacity = opacity;
    box.outline.material.color.copy(colour);
    this.add(box);
  }
}
