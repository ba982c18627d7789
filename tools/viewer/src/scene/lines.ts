import { type Color, Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

const circleSegments = 48;

/** Segments of one width on the screen. They show once `commit` is called. */
export class Lines extends LineSegments2 {
  private ends: number[] = [];
  private colours: number[] = [];

  constructor(pixels: number, opacity = 1) {
    const look = { linewidth: pixels, vertexColors: true, opacity, transparent: opacity < 1 };
    super(new LineSegmentsGeometry(), new LineMaterial({ ...look, depthWrite: opacity === 1 }));
    this.frustumCulled = false;
    this.visible = false;
  }

  put(from: Vector3, to: Vector3, colour: Color): void {
    this.ends.push(...from, ...to);
    this.colours.push(...colour, ...colour);
  }

  /** It lies level. */
  putCircle(centre: Vector3, radius: number, colour: Color): void {
    const point = (index: number) =>
      new Vector3().setFromCylindricalCoords(radius, (2 * Math.PI * index) / circleSegments, 0).add(centre);
    for (let i = 0; i < circleSegments; i++) this.put(point(i), point(i + 1), colour);
  }

  /** Replaces what is shown with what was put since the last call. */
  commit(): void {
    this.visible = this.ends.length > 0;
    if (!this.visible) return;
    this.geometry.dispose();
    this.geometry = new LineSegmentsGeometry().setPositions(this.ends).setColors(this.colours);
    this.ends = [];
    this.colours = [];
  }
}
