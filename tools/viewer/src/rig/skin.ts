import {
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Vector3,
} from "three";
import { lengthUnit, type RigPage, shareUnit } from "../data/format";
import { type Bracket, onRow, type Table, type Tables } from "../data/table";

const valuesPerBone = 12;

/** The model's translucent mesh, moved by the bone matrices that the page holds. */
export class Skin extends Group {
  readonly geometry = new BufferGeometry();
  private readonly weights: Table;

  constructor(page: RigPage, tables: Tables) {
    super();
    this.weights = tables.get(page.weights);
    this.geometry.setAttribute("position", new Float32BufferAttribute(3 * page.vertexCount, 3));
    this.geometry.setIndex([...tables.get(page.triangles).values]);

    // Depth goes first, so that only the nearest surface tints the picture, not every layer of clothing.
    const passes = [
      new MeshBasicMaterial({ transparent: true, colorWrite: false }),
      new MeshLambertMaterial({ transparent: true, color: "#dfe8f5", opacity: 0.62, flatShading: true }),
    ];
    passes.forEach((material, renderOrder) => {
      this.add(Object.assign(new Mesh(this.geometry, material), { frustumCulled: false, renderOrder }));
    });
  }

  pose(bones: Table, at: Bracket): void {
    const matrices = Array.from({ length: bones.columns / valuesPerBone }, (_, bone) => {
      const axis = (index: number) => bones.point(at, bone * valuesPerBone + 3 * index, shareUnit);
      const origin = bones.point(at, bone * valuesPerBone + 9);
      return new Matrix4().makeBasis(axis(0), axis(1), axis(2)).setPosition(origin);
    });
    const posed = this.geometry.getAttribute("position");
    const pull = new Vector3();
    const sum = new Vector3();
    posed.array.fill(0);
    for (let row = 0; row < this.weights.rows; row++) {
      const vertex = this.weights.value(row, 0);
      const matrix = matrices[this.weights.value(row, 1)];
      if (!matrix) continue;
      this.weights.point(onRow(row), 3, lengthUnit, pull).applyMatrix4(matrix);
      sum.fromBufferAttribute(posed, vertex).addScaledVector(pull, this.weights.value(row, 2) * shareUnit);
      posed.setXYZ(vertex, sum.x, sum.y, sum.z);
    }
    posed.needsUpdate = true;
  }
}
