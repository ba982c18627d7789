import { Color, Mesh, PlaneGeometry, ShaderMaterial, Vector3 } from "three";
import { sky } from "./palette";

// The quad stays under the camera, so a plane has no edge, however far from its point the match is played.
const vertexShader = /* glsl */ `
  varying vec2 metres;
  varying vec3 toEye;

  void main() {
    vec3 eye = (inverse(modelMatrix) * vec4(cameraPosition, 1)).xyz;
    // No vertex may lie right under a level camera, where it cannot be projected.
    metres = eye.xy + position.xy + vec2(37, 53);
    vec4 point = modelMatrix * vec4(metres, -0.002, 1);
    toEye = cameraPosition - point.xyz;
    gl_Position = projectionMatrix * viewMatrix * point;
  }`;

const fragmentShader = /* glsl */ `
  uniform vec3 ground, ink, sky;
  varying vec2 metres;
  varying vec3 toEye;

  float grid(float spacing) {
    vec2 cells = metres / spacing, pixel = fwidth(cells);
    vec2 gap = abs(fract(cells - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(gap.x, gap.y), 1.0)) * (1.0 - smoothstep(0.05, 0.4, max(pixel.x, pixel.y)));
  }

  void main() {
    vec3 colour = mix(ground, ink, max(0.45 * grid(1.0), grid(5.0)));
    gl_FragColor = vec4(mix(colour, sky, smoothstep(0.8, 1.0, 1.0 - abs(normalize(toEye).y))), 1);
    #include <colorspace_fragment>
  }`;

/** An endless plane with a grid of metres. */
export function ground(point: Vector3, normal: Vector3, colour = new Color("#1e2530")): Mesh {
  const uniforms = {
    ground: { value: colour },
    ink: { value: new Color("#3a4556") },
    sky: { value: new Color(sky) },
  };
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms });
  const mesh = new Mesh(new PlaneGeometry(1200, 1200, 8, 8), material);
  mesh.position.copy(point);
  mesh.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), normal);
  mesh.frustumCulled = false;
  return mesh;
}
