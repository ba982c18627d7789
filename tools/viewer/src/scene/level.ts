import {
  Box3,
  BufferGeometry,
  DoubleSide,
  EdgesGeometry,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  Triangle,
  Vector3,
} from "three";
import { lengthUnit, type Level } from "../data/format";
import { onRow, type Table, type Tables } from "../data/table";
import { boxInTable, cube, cubeEdges } from "./boxes";
import { ground } from "./ground";

/** Finding the creases of a larger mesh would hold up the page. */
const maxOutlinedTriangles = 60_000;
/** The least upward part of a floor's normal. */
const floorSlope = 0.7;

function positionsOf(vertices: Table): Float32BufferAttribute {
  const metres = Float32Array.from(vertices.values, (value) => value * lengthUnit);
  return new Float32BufferAttribute(metres, 3);
}

/** Everything that never moves. Floors are always solid; walls can be seen through. */
export class LevelView extends Group {
  readonly bounds = new Box3();
  private readonly walls = new MeshLambertMaterial({ color: "#66748c", flatShading: true, side: DoubleSide });
  private readonly floors = new MeshLambertMaterial({ color: "#323c4c", flatShading: true });
  private readonly ink = new LineBasicMaterial({ color: "#56637a" });

  constructor(level: Level, tables: Tables) {
    super();
    for (const material of [this.walls, this.floors]) {
      Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
    }
    for (const { point, normal } of level.planes) {
      this.add(ground(new Vector3(...point), new Vector3(...normal)));
    }
    this.addBoxes(tables.get(level.boxes));
    this.addMesh(tables.get(level.vertices), tables.get(level.triangles));
  }

  setSolid(solid: boolean): void {
    if (this.walls.transparent !== solid) return;
    const look = { transparent: !solid, depthWrite: solid, opacity: solid ? 1 : 0.17 };
    Object.assign(this.walls, look, { forceSinglePass: true, needsUpdate: true });
  }

  private addBoxes(boxes: Table): void {
    const solids = new InstancedMesh(cube, this.walls, boxes.rows);
    const corners = cubeEdges.getAttribute("position");
    const edges: Vector3[] = [];
    for (let row = 0; row < boxes.rows; row++) {
      const matrix = boxInTable(boxes, onRow(row), 0);
      solids.setMatrixAt(row, matrix);
      for (let i = 0; i < corners.count; i++) {
        edges.push(new Vector3().fromBufferAttribute(corners, i).applyMatrix4(matrix));
      }
    }
    this.bounds.setFromPoints(edges);
    this.add(solids, new LineSegments(new BufferGeometry().setFromPoints(edges), this.ink));
  }

  private addMesh(vertices: Table, triangles: Table): void {
    if (triangles.rows === 0) return;
    const positions = positionsOf(vertices);
    const part = (indices: number[]) =>
      new BufferGeometry().setAttribute("position", positions).setIndex(indices);

    const floors: number[] = [];
    const walls: number[] = [];
    const face = new Triangle();
    const normal = new Vector3();
    for (let row = 0; row < triangles.rows; row++) {
      const corners = [triangles.value(row, 0), triangles.value(row, 1), triangles.value(row, 2)] as const;
      face.setFromAttributeAndIndices(positions, ...corners).getNormal(normal);
      (normal.y > floorSlope ? floors : walls).push(...corners);
    }
    this.bounds.union(new Box3().setFromBufferAttribute(positions));
    this.add(new Mesh(part(floors), this.floors), new Mesh(part(walls), this.walls));
    if (triangles.rows <= maxOutlinedTriangles) {
      this.add(new LineSegments(new EdgesGeometry(part([...triangles.values]), 35), this.ink));
    }
  }
}
