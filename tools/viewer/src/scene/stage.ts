import {
  Color,
  DirectionalLight,
  HemisphereLight,
  MathUtils,
  PerspectiveCamera,
  Scene,
  type Sphere,
  Spherical,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { el } from "../ui/dom";
import type { Binding } from "../ui/keys";
import { Labels } from "./labels";
import { sky } from "./palette";

/** A second picture, drawn in the place of an element that lies over the first. */
export interface Inset {
  element: HTMLElement;
  camera: PerspectiveCamera;
}

export function newCamera(): PerspectiveCamera {
  return new PerspectiveCamera(38, 1, 0.05, 3000);
}

/** The 3D picture and its orbit camera. It draws only when something has changed. */
export class Stage {
  readonly scene = new Scene();
  readonly labels = new Labels();
  readonly orbit = newCamera();
  readonly element: HTMLElement;
  camera = this.orbit;
  inset: Inset | null = null;
  /** Called before each picture, to dress the scene for its camera. */
  onPicture?: (camera: PerspectiveCamera) => void;

  // The buffer is kept so that "Save image as" gives the picture.
  private readonly renderer = new WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  private readonly controls = new OrbitControls(this.orbit, this.renderer.domElement);
  private requested = false;

  constructor() {
    this.element = el("main.stage", this.renderer.domElement, this.labels.element);
    const sun = new DirectionalLight("#ffffff", 1.4);
    sun.position.set(3, 8, 5);
    this.scene.add(sun, new HemisphereLight("#ffffff", "#30343c", 1.7));
    this.scene.background = new Color(sky);
    this.controls.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.element);
  }

  redraw(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(() => {
      this.requested = false;
      this.draw();
    });
  }

  use(camera: PerspectiveCamera): void {
    this.camera = camera;
    this.controls.enabled = camera === this.orbit;
    this.redraw();
  }

  /** Puts the orbit camera where it sees the whole sphere, from this side of it. */
  frame({ center, radius }: Sphere, side: Vector3): void {
    const aspect = this.element.clientWidth / this.element.clientHeight || 1;
    const slope = Math.tan(MathUtils.degToRad(this.orbit.fov / 2)) * Math.min(aspect, 1);
    this.controls.target.copy(center);
    this.orbit.position
      .copy(side)
      .setLength(radius / slope)
      .add(center);
    this.controls.update();
  }

  bindings(): Binding[] {
    const step = 0.15;
    return [
      {
        help: "Orbit left, right",
        keys: { a: () => this.move(-step, 0, 1), d: () => this.move(step, 0, 1) },
      },
      { help: "Orbit up, down", keys: { w: () => this.move(0, -step, 1), s: () => this.move(0, step, 1) } },
      { help: "Zoom in, out", keys: { "+": () => this.move(0, 0, 0.8), "-": () => this.move(0, 0, 1.25) } },
    ];
  }

  private move(around: number, down: number, zoom: number): void {
    const { target } = this.controls;
    const { radius, phi, theta } = new Spherical().setFromVector3(this.orbit.position.clone().sub(target));
    const place = new Spherical(radius * zoom, phi + down, theta + around).makeSafe();
    this.orbit.position.copy(new Vector3().setFromSpherical(place).add(target));
    this.controls.update();
  }

  private draw(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width === 0 || height === 0) return;
    const canvas = this.renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      this.renderer.setDrawingBufferSize(width, height, ratio);
    }
    this.picture(this.camera, 0, 0, width, height);
    this.labels.place(this.camera, width, height);

    if (!this.inset?.element.offsetWidth) return;
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.inset.element;
    this.picture(this.inset.camera, offsetLeft, height - offsetTop - offsetHeight, offsetWidth, offsetHeight);
  }

  private picture(camera: PerspectiveCamera, x: number, y: number, width: number, height: number): void {
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    this.onPicture?.(camera);
    this.renderer.setViewport(x, y, width, height);
    this.renderer.setScissor(x, y, width, height);
    this.renderer.setScissorTest(true);
    this.renderer.render(this.scene, camera);
  }
}
