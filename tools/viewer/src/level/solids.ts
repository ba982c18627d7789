import {
  BufferGeometry,
  Color,
  DoubleSide,
  EdgesGeometry,
  Float32BufferAttribute,
  FrontSide,
  Group,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from "three";
import { lengthUnit, type LevelPage } from "../data/format";
import { onRow, type Tables } from "../data/table";
import { boxInTable, cube } from "../scene/boxes";
import { ground } from "../scene/ground";

/** Finding the creases of a larger mesh would hold up the page. */
const maxOutlinedTriangles = 60_000;

/** Hues a golden angle apart, so that any number of materials can be told from their neighbours. */
export function materialColour(material: number): string {
  return `#${new Color().setHSL((0.58 + 0.382 * material) % 1, 0.42, 0.42).getHexString()}`;
}

/** The planes, boxes and triangles of one material. */
export class Solids extends Group {
  readonly shapes: { planes: number; boxes: number; triangles: number };
  private readonly paint: MeshLambertMaterial;

  constructor(page: LevelPage, tables: Tables, material: number, positions: Float32BufferAttribute) {
    super();
    const look = { flatShading: true, polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    this.paint = new MeshLambertMaterial({ color: materialColour(material), ...look });

    // The table counts through the planes, then the boxes, then the triangles.
    const materials = tables.get(page.shapeMaterials).values;
    const [boxes, triangles] = [tables.get(page.level.boxes), tables.get(page.level.triangles)];
    const rowsOf = (first: number, count: number) => {
      const rows: number[] = [];
      for (let row = 0; row < count; row++) if (materials[first + row] === material) rows.push(row);
      return rows;
    };
    const planes = page.level.planes.filter((_, row) => materials[row] === material);
    const boxRows = rowsOf(page.level.planes.length, boxes.rows);
    const triangleRows = rowsOf(page.level.planes.length + boxes.rows, triangles.rows);
    this.shapes = { planes: planes.length, boxes: boxRows.length, triangles: triangleRows.length };

    for (const { point, normal } of planes) {
      const tint = new Color(materialColour(material)).multiplyScalar(0.05);
      this.add(ground(new Vector3(...point), new Vector3(...normal), tint));
    }
    const blocks = new InstancedMesh(cube, this.paint, boxRows.length);
    boxRows.forEach((row, index) => blocks.setMatrixAt(index, boxInTable(boxes, onRow(row), 0)));
    this.add(blocks);
    if (triangleRows.length === 0) return;
    const corners = triangleRows.flatMap((row) => [0, 1, 2].map((column) => triangles.value(row, column)));
    const geometry = new BufferGeometry().setAttribute("position", positions).setIndex(corners);
    this.add(new Mesh(geometry, this.paint));
    if (triangles.rows <= maxOutlinedTriangles) {
      const ink = new LineBasicMaterial({ color: "#11151c", transparent: true, opacity: 0.45 });
      this.add(new LineSegments(new EdgesGeometry(geometry, 35), ink));
    }
  }

  static positionsOf(page: LevelPage, tables: Tables): Float32BufferAttribute {
    const metres = Float32Array.from(tables.get(page.level.vertices).values, (value) => value * lengthUnit);
    return new Float32BufferAttribute(metres, 3);
  }

  dress(solid: boolean, backs: boolean): void {
    const look = { transparent: !solid, depthWrite: solid, opacity: solid ? 1 : 0.25 };
    Object.assign(this.paint, look, { side: backs ? DoubleSide : FrontSide, needsUpdate: true });
  }
}
