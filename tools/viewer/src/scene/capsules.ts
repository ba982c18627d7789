import {
  CapsuleGeometry,
  type Color,
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  ShaderMaterial,
  type Vector3,
} from "three";

// A unit capsule's normal is its offset from the nearer end, so one mesh serves every length and radius.
const vertexShader = /* glsl */ `
  attribute vec3 endA, endB, tint;
  attribute float radius;
  uniform float leastSize;
  varying vec3 colour, facing, toEye, inRadii;

  void main() {
    vec3 axis = distance(endA, endB) > 1e-6 ? normalize(endB - endA) : vec3(0, 1, 0);
    vec3 side = normalize(cross(axis, abs(axis.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
    vec3 end = position.y > 0.0 ? endB : endA;
    float least = leastSize * distance(end, cameraPosition) / projectionMatrix[1][1];
    facing = mat3(side, axis, cross(side, axis)) * normal;
    vec3 point = end + facing * max(radius, least);
    inRadii = normal + vec3(0, dot(end - endA, axis) / max(radius, 1e-6), 0);
    colour = tint;
    toEye = cameraPosition - point;
    gl_Position = projectionMatrix * viewMatrix * vec4(point, 1);
  }`;

const fragmentShader = /* glsl */ `
  uniform float faceOpacity, rimOpacity, shading, lattice;
  varying vec3 colour, facing, toEye, inRadii;

  void main() {
    vec3 outward = normalize(facing), eye = normalize(toEye);
    float rim = pow(1.0 - min(abs(dot(outward, eye)), 1.0), 2.0);
    float key = max(dot(outward, normalize(eye + vec3(0.3, 0.9, 0.2))), 0.0);
    float light = (0.22 + 0.08 * outward.y + 0.72 * key) * (1.0 - 0.35 * rim);
    vec3 cell = abs(fract(2.5 * inRadii) - 0.5);
    float bar = lattice * step(0.44, max(cell.x, max(cell.y, cell.z)));
    gl_FragColor = vec4(colour * mix(1.0, light, shading), max(mix(faceOpacity, rimOpacity, rim), bar));
    #include <colorspace_fragment>
  }`;

export interface Look {
  /** Where the surface faces the eye, and where it turns away. */
  opacity?: [face: number, rim: number];
  /** From 0, flat colour, to 1. */
  shading?: number;
  /** The opacity of a lattice on the surface. */
  lattice?: number;
  /** Never drawn smaller than this share of the picture's height. */
  leastSize?: number;
  /** Around the axis. */
  segments?: number;
  /** Shows through everything. */
  onTop?: boolean;
  /** Of translucent capsules, draws only the outer skin of their union. */
  skin?: boolean;
  /** Translucent things are drawn in rising order. */
  order?: number;
}

/** Armour is a cage, through which the soft capsule inside it shows. */
export const armourLook: Look = { opacity: [0.14, 0.7], shading: 0.6, lattice: 0.9, order: 2 };

const stride = 10;

/** Any number of capsules that look alike, in one draw call. */
export class Capsules extends Group {
  private readonly geometry = new InstancedBufferGeometry();
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), stride);

  constructor(look: Look) {
    super();
    const { opacity = [1, 1], shading = 1, leastSize = 0, segments = 28, order = 0 } = look;
    const unit = new CapsuleGeometry(1, 1, Math.ceil(segments / 4), segments);
    this.geometry.setIndex(unit.index);
    this.geometry.setAttribute("position", unit.getAttribute("position"));
    this.geometry.setAttribute("normal", unit.getAttribute("normal"));
    this.clearAll();
    this.grow();

    const transparent = opacity[0] < 1 || look.onTop === true;
    const material = new ShaderMaterial({
      vertexShader,
      fragmentShader,
      transparent,
      depthWrite: !transparent,
      depthTest: !look.onTop,
      uniforms: {
        faceOpacity: { value: opacity[0] },
        rimOpacity: { value: opacity[1] },
        shading: { value: shading },
        lattice: { value: look.lattice ?? 0 },
        leastSize: { value: leastSize },
      },
    });
    if (look.skin)
      this.addPass(Object.assign(material.clone(), { depthWrite: true, colorWrite: false }), order);
    this.addPass(material, order + 0.5);
  }

  clearAll(): void {
    this.geometry.instanceCount = 0;
  }

  put(a: Vector3, b: Vector3, radius: number, colour: Color): void {
    const offset = this.geometry.instanceCount++ * stride;
    if (offset === this.buffer.array.length) this.grow();
    this.buffer.array.set([a.x, a.y, a.z, b.x, b.y, b.z, colour.r, colour.g, colour.b, radius], offset);
    this.buffer.needsUpdate = true;
  }

  private addPass(material: ShaderMaterial, renderOrder: number): void {
    this.add(Object.assign(new Mesh(this.geometry, material), { frustumCulled: false, renderOrder }));
  }

  private grow(): void {
    const values = new Float32Array(Math.max(2 * this.buffer.array.length, 64 * stride));
    values.set(this.buffer.array);
    this.geometry.dispose();
    this.buffer = new InstancedInterleavedBuffer(values, stride).setUsage(DynamicDrawUsage);
    this.geometry.setAttribute("endA", new InterleavedBufferAttribute(this.buffer, 3, 0));
    this.geometry.setAttribute("endB", new InterleavedBufferAttribute(this.buffer, 3, 3));
    this.geometry.setAttribute("tint", new InterleavedBufferAttribute(this.buffer, 3, 6));
    this.geometry.setAttribute("radius", new InterleavedBufferAttribute(this.buffer, 1, 9));
  }
}
