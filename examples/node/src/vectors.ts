// Points and rotations, in metres with +Y up.

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

export const byAxis = (value: (axis: 0 | 1 | 2) => number): Vec3 => [value(0), value(1), value(2)];

export const add = (a: Vec3, b: Vec3) => byAxis((i) => a[i] + b[i]);
export const subtract = (a: Vec3, b: Vec3) => byAxis((i) => a[i] - b[i]);
export const scaled = (v: Vec3, factor: number) => byAxis((i) => v[i] * factor);
export const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (v: Vec3) => Math.sqrt(dot(v, v));
export const lerp = (a: Vec3, b: Vec3, fraction: number) => add(a, scaled(subtract(b, a), fraction));

/** The Hamilton product: the rotation `b`, and then `a`. */
export const product = ([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by + ay * bw + az * bx - ax * bz,
  aw * bz + az * bw + ax * by - ay * bx,
  aw * bw - ax * bx - ay * by - az * bz,
];

/** `q` may have any length but zero. */
export function rotate(q: Quat, v: Vec3): Vec3 {
  const [x, y, z, w] = q;
  const turned = product(product(q, [...v, 0]), [-x, -y, -z, w]);
  return byAxis((i) => turned[i] / (x * x + y * y + z * z + w * w));
}

/** Along the shortest arc. Both must have the same length. */
export function nlerp(a: Quat, b: Quat, fraction: number): Quat {
  const sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
  const blend = (i: 0 | 1 | 2 | 3) => a[i] + (sign * b[i] - a[i]) * fraction;
  return [...byAxis(blend), blend(3)];
}
