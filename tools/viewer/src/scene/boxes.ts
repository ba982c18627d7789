import {
  BoxGeometry,
  type BufferGeometry,
  type Color,
  DynamicDrawUsage,
  EdgesGeometry,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LineSegments,
  Matrix4,
  Mesh,
  ShaderMaterial,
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

const vertexShader = /* glsl */ `
  attribute vec4 halfX, halfY, halfZ, centre;
  attribute vec3 tint;
  varying vec3 colour, point;

  void main() {
    vec4 placed = modelMatrix * mat4(halfX, halfY, halfZ, centre) * vec4(position, 1);
    colour = tint;
    point = (viewMatrix * placed).xyz;
    gl_Position = projectionMatrix * viewMatrix * placed;
  }`;

const fragmentShader = /* glsl */ `
  uniform float opacity;
  varying vec3 colour, point;

  void main() {
    float light = 1.0;
    #ifdef FACES
      vec3 outward = normalize(cross(dFdx(point), dFdy(point)));
      light = 0.3 + 0.6 * max(dot(outward, normalize(vec3(0.3, 0.7, 0.8))), 0.0);
    #endif
    gl_FragColor = vec4(colour * light, opacity);
    #include <colorspace_fragment>
  }`;

/** A matrix, then a colour. */
const stride = 19;

function instanced(shape: BufferGeometry): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  geometry.setIndex(shape.index).setAttribute("position", shape.getAttribute("position"));
  return geometry;
}

/** Any number of outlined boxes, such as doors, shields, crates and hazards, in two draw calls. */
export class Boxes extends Group {
  private readonly faces = instanced(cube);
  private readonly edges = instanced(cubeEdges);
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), stride);

  private readonly look: ShaderMaterial;

  /** `opacity` is that of the faces. */
  constructor(private readonly opacity: number) {
    super();
    const shaders = { vertexShader, fragmentShader };
    this.look = new ShaderMaterial({
      ...shaders,
      defines: { FACES: true },
      uniforms: { opacity: { value: opacity } },
      transparent: true,
      depthWrite: false,
    });
    const edges = new ShaderMaterial({ ...shaders, uniforms: { opacity: { value: 1 } } });
    this.add(new Mesh(this.faces, this.look), new LineSegments(this.edges, edges));
    for (const pass of this.children) pass.frustumCulled = false;
    this.clearAll();
    this.grow();
  }

  clearAll(): void {
    this.faces.instanceCount = this.edges.instanceCount = 0;
  }

  setSolid(solid: boolean): void {
    if (this.look.transparent !== solid) return;
    Object.assign(this.look, { transparent: !solid, depthWrite: solid, needsUpdate: true });
    Object.assign(this.look.uniforms["opacity"] ?? {}, { value: solid ? 1 : this.opacity });
  }

  put(matrix: Matrix4, colour: Color): void {
    const offset = this.faces.instanceCount * stride;
    if (offset === this.buffer.array.length) this.grow();
    this.buffer.array.set(matrix.elements, offset);
    colour.toArray(this.buffer.array, offset + 16);
    this.buffer.needsUpdate = true;
    this.edges.instanceCount = ++this.faces.instanceCount;
  }

  private grow(): void {
    const values = new Float32Array(Math.max(2 * this.buffer.array.length, 16 * stride));
    values.set(this.buffer.array);
    this.buffer = new InstancedInterleavedBuffer(values, stride).setUsage(DynamicDrawUsage);
    for (const geometry of [this.faces, this.edges]) {
      geometry.dispose();
      ["halfX", "halfY", "halfZ", "centre"].forEach((name, i) =>
        geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * i)),
      );
      geometry.setAttribute("tint", new InterleavedBufferAttribute(this.buffer, 3, 16));
    }
  }
}
