import { Box3, MathUtils, Sphere, Vector3 } from "three";
import type { Attack, Contact } from "../data/format";
import { newCamera, type Stage } from "../scene/stage";
import { button, el, setPressed } from "../ui/dom";
import type { Binding } from "../ui/keys";
import { boundsOf, type Figures } from "./figure";

const views = {
  Target: "Orbit the target (T)",
  Path: "Orbit the whole attack (P)",
  Level: "Orbit the level (L)",
  "Shooter’s eye": "Look along the aim (E)",
};
type View = keyof typeof views;

const up = new Vector3(0, 1, 0);
/** A ghost that has teleported further than this is left out of the close view. */
const maxFramedMove = 5;

/** Decides where the picture is taken from. Every view but the shooter's can be orbited freely. */
export class Cameras {
  readonly element: HTMLElement;
  readonly eye = newCamera();
  private readonly buttons = new Map<View, HTMLElement>();
  private readonly crosshair = el("div.crosshair");
  private readonly inset = el("div.inset", el("span", "Shooter’s eye"), el("div.crosshair"));
  private view: View = "Target";
  private attack: Attack | null = null;

  constructor(
    private readonly stage: Stage,
    private readonly figures: Figures,
    private readonly world: Box3,
    private readonly switched: () => void,
  ) {
    for (const [view, hint] of Object.entries(views) as [View, string][]) {
      this.buttons.set(view, button(view, hint, this.chooser(view)));
    }
    this.element = el("nav.segments", ...this.buttons.values());
    this.inset.addEventListener("click", this.chooser("Shooter’s eye"));
    stage.element.append(this.inset, this.crosshair);
    stage.element.addEventListener("wheel", (event) => this.zoomEye(event.deltaY), { passive: true });
    stage.inset = { element: this.inset, camera: this.eye };
  }

  follow(attack: Attack | null): void {
    this.attack = attack;
    const view = attack ? this.view : "Level";
    for (const [name, element] of this.buttons) setPressed(element, name === view);
    const inEye = view === "Shooter’s eye";
    this.crosshair.hidden = !inEye;
    this.inset.hidden = inEye || !attack;
    this.stage.use(inEye ? this.eye : this.stage.orbit);

    if (attack) this.aimEye(attack);
    if (!attack || view === "Level") this.stage.frame(around(this.world, 3, 0.85), new Vector3(0.3, 1, 0.8));
    else if (view === "Path") this.framePath(attack);
    else this.stage.frame(around(this.targetOf(attack), 1.1, 1.2), this.clearestSide(attack));
  }

  /** Orbits a contact of the attack, and the body that it touched. */
  visit({ point, entity, time }: Contact): void {
    const { attack } = this;
    if (!attack) return;
    this.view = "Target";
    this.follow(attack);
    const bounds = new Box3().expandByPoint(new Vector3(...point));
    const subject = attack.subjects.find((of) => of.seen.entity === entity && of.time === time);
    const figure = subject ? this.figures.at(subject.seen) : this.figures.everyone(time).find((of) => of.entity === entity);
    if (figure) bounds.union(boundsOf(figure));
    this.stage.frame(around(bounds, 1.1, 1.2), this.clearestSide(attack));
  }

  bindings(): [eye: Binding, orbit: Binding] {
    const eye = () => this.chooser(this.view === "Shooter’s eye" ? "Target" : "Shooter’s eye")();
    const orbit = { t: this.chooser("Target"), p: this.chooser("Path"), l: this.chooser("Level") };
    return [
      { help: "Shooter’s eye", keys: { e: eye } },
      { help: "Orbit the target, the path, the level", keys: orbit },
    ];
  }

  private chooser(view: View): () => void {
    return () => {
      this.view = view;
      this.follow(this.attack);
      this.switched();
    };
  }

  /** What the attack was about: the first subject and its ghost, and where the attack met or passed it. */
  private targetOf(attack: Attack): Box3 {
    const bounds = new Box3();
    const [subject] = attack.subjects;
    if (subject) bounds.union(boundsOf(this.figures.at(subject.seen)));
    const onScreen = attack.onScreen && boundsOf(this.figures.at(attack.onScreen.track));
    if (onScreen && (!subject || onScreen.distanceToPoint(this.figures.at(subject.seen).root) < maxFramedMove))
      bounds.union(onScreen);
    if (subject?.ghost && subject.ghost.moved < maxFramedMove) {
      bounds.union(boundsOf(this.figures.at(subject.ghost.track)));
    }
    const contacts = attack.contacts.filter(({ time }) => time === attack.decided);
    // A wall that a shot met far from its target would only push the camera away.
    const isClose = ({ point }: Contact) => !subject || bounds.distanceToPoint(new Vector3(...point)) < maxFramedMove;
    const contact = contacts.find(({ entity }) => entity === subject?.seen.entity) ?? contacts.find(isClose);
    const spot = attack.nearMiss?.from ?? contact?.point ?? (subject ? undefined : attack.rays[0]);
    if (spot) bounds.expandByPoint(new Vector3(...spot));
    for (const { kind, point } of contacts)
      if (kind === "exploded") bounds.expandByPoint(new Vector3(...point));
    const lastPlace = attack.sweep && attack.contacts.at(-1)?.point;
    if (bounds.isEmpty() && lastPlace) bounds.expandByPoint(new Vector3(...lastPlace));
    if (bounds.isEmpty() || attack.sweep?.kind === "blade")
      bounds.expandByPoint(new Vector3(...attack.eye));
    return bounds;
  }

  /** Of a few places behind the attacker, the one that best parts the target from its ghost. */
  private clearestSide(attack: Attack): Vector3 {
    const { seen, ghost } = attack.subjects[0] ?? {};
    const move = new Vector3();
    if (seen && ghost) move.subVectors(this.figures.at(ghost.track).root, this.figures.at(seen).root);
    // From close behind, a swordsman would hide the cut.
    const [angles, rise] = attack.sweep?.kind === "blade" ? [[70, -70], 0.6] : [[35, -35, 65, -65], 0.24];
    const sides = angles.map((degrees) => behind(attack, degrees, rise));
    return sides.reduce((best, side) =>
      Math.abs(side.dot(move)) < Math.abs(best.dot(move)) - 0.1 ? side : best,
    );
  }

  private framePath(attack: Attack): void {
    const bounds = this.targetOf(attack).expandByPoint(new Vector3(...attack.eye));
    for (const { point } of attack.contacts.filter(({ counts }) => counts || attack.sweep?.kind === "projectile"))
      bounds.expandByPoint(new Vector3(...point));
    this.stage.frame(around(bounds, 2, 1.25), behind(attack, 65, 0.55));
  }

  /** Straight along the aim, zoomed so that the target fills most of the picture. */
  private aimEye(attack: Attack): void {
    const direction = new Vector3(...attack.direction);
    this.eye.position.set(...attack.eye);
    if (attack.shooter && attack.subjects[0] && (attack.sweep?.radii.length ?? 0) > 0) {
      // A move has no aim, and its attacker may have walked and turned since it began.
      this.eye.position.sub(new Vector3(...attack.origin)).add(this.figures.at(attack.shooter).root);
      const target = boundsOf(this.figures.at(attack.subjects[0].seen)).getCenter(new Vector3());
      direction.subVectors(target, this.eye.position);
    }
    this.eye.lookAt(this.eye.position.clone().add(direction));
    const { center, radius } = around(
      attack.onScreen ? boundsOf(this.figures.at(attack.onScreen.track)) : this.targetOf(attack),
      1,
      0.6,
    );
    const offset = center.sub(this.eye.position);
    const half = offset.angleTo(direction) + Math.atan2(radius, offset.length());
    this.eye.fov = MathUtils.clamp(MathUtils.radToDeg(2 * half), 0.5, 80);
  }

  private zoomEye(scrolled: number): void {
    if (this.stage.camera !== this.eye) return;
    this.eye.fov = MathUtils.clamp(this.eye.fov * 1.15 ** Math.sign(scrolled), 0.1, 100);
    this.stage.redraw();
  }
}

function around(bounds: Box3, leastRadius: number, margin: number): Sphere {
  const sphere = bounds.getBoundingSphere(new Sphere());
  sphere.radius = Math.max(sphere.radius, leastRadius) * margin;
  return sphere;
}

/** Toward the attacker, turned aside and raised. */
function behind({ direction: [x, , z] }: Attack, degrees: number, rise: number): Vector3 {
  const back = x === 0 && z === 0 ? new Vector3(0, 0, 1) : new Vector3(-x, 0, -z).normalize();
  return back.applyAxisAngle(up, MathUtils.degToRad(degrees)).setY(rise);
}
