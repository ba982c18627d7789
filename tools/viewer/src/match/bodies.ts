import { Color, Group, Vector3 } from "three";
import type { Attack } from "../data/format";
import { Boxes } from "../scene/boxes";
import { Capsules } from "../scene/capsules";
import type { Label } from "../scene/labels";
import { Lines } from "../scene/lines";
import { deadColour, ghostColour, groupColour, outcomeColours } from "../scene/palette";
import type { SetSwitches } from "../ui/switches";
import { length } from "../ui/units";
import { type Figure, type Figures, topOf } from "./figure";
import { playerName } from "./names";

const boxColour = new Color("#9fb0c8");
const ghostTint = new Color(ghostColour);
const shooterColour = "#b9c4d4";
const ringTint = new Color("#75849c");
const faintRingTint = new Color("#3a4556");
const maxCaptionedSubjects = 4;

/** Draws every body at one time. Those that the chosen attack concerns are the exported ones, unblended. */
export class Bodies extends Group {
  /** Apart from the rest, because it would fill the shooter's own view. */
  readonly shooter = new Capsules({});
  private readonly crowd = new Capsules({ segments: 12 });
  /** At the judged instant the crowd is see-through, so that nobody hides the target. */
  private readonly bystanders = new Capsules({ segments: 16, opacity: [0.2, 0.35], skin: true, order: 6 });
  private readonly subjects = new Capsules({});
  private readonly touched = new Capsules({ opacity: [0.55, 1], shading: 0.3, order: 1 });
  private readonly ghosts = new Capsules({ opacity: [0.07, 0.6], shading: 0, skin: true, order: 5 });
  private readonly boxes = new Boxes();
  private readonly rings = new Lines(1.5);

  constructor(
    private readonly figures: Figures,
    private readonly sets: SetSwitches,
  ) {
    super();
    this.add(this.shooter, this.crowd, this.bystanders, this.subjects, this.touched, this.ghosts);
    this.add(this.boxes, this.rings);
  }

  /** Returns the captions. */
  draw(time: number, attack: Attack | null, withGhosts: boolean): Label[] {
    for (const child of this.children) if (child instanceof Capsules) child.clearAll();
    this.boxes.clearAll();
    const drawn = new Set<number>();
    const labels = attack ? this.drawCast(time, attack, withGhosts, drawn) : [];
    const involved = new Set(attack?.subjects.map(({ seen }) => seen.entity));
    for (const figure of this.figures.everyone(time)) {
      if (drawn.has(figure.entity)) continue;
      if (figure.entity === attack?.attacker) this.put(figure, this.shooter);
      else if (involved.has(figure.entity)) this.put(figure, this.subjects);
      else this.put(figure, time === attack?.decided ? this.bystanders : this.crowd);
    }
    this.rings.commit();
    return labels;
  }

  private drawCast(time: number, attack: Attack, withGhosts: boolean, drawn: Set<number>): Label[] {
    const labels: Label[] = [];
    for (const { seen, ghost } of attack.subjects.filter((subject) => subject.time === time)) {
      const figure = this.figures.at(seen);
      const captions = drawn.size < maxCaptionedSubjects ? labels : [];
      drawn.add(figure.entity);
      if (figure.entity === attack.attacker) {
        this.put(figure, this.shooter);
        labels.push({ at: topOf(figure), text: playerName(attack.player), colour: shooterColour });
        continue;
      }
      this.put(figure, this.subjects);
      this.highlight(figure, attack, time);
      const how = attack.marks.includes("clamped") ? "as judged" : "as seen";
      captions.push({ at: topOf(figure), text: `Body ${figure.entity} ${how}`, colour: "#ffffff" });
      if (!ghost || !withGhosts) continue;
      const later = this.figures.at(ghost.track);
      this.putGhost(later, figure);
      const text = `${attack.sweep ? "on the server" : "on arrival"}, ${length(ghost.moved)} away`;
      if (drawn.size === 1) captions.push({ at: topOf(later), text, colour: ghostColour });
    }
    if (attack.shooter && time === attack.decided && !drawn.has(attack.attacker)) {
      const figure = this.figures.at(attack.shooter);
      drawn.add(figure.entity);
      this.put(figure, this.shooter);
      labels.push({ at: topOf(figure), text: playerName(attack.player), colour: shooterColour });
    }
    return labels;
  }

  private put(figure: Figure, batch: Capsules): void {
    const colour = new Color();
    for (const { a, b, radius, of } of figure.capsules) {
      if (!this.sets.shows(of.set)) continue;
      batch.put(a, b, radius, colour.set(figure.dead ? deadColour : groupColour(of.group)));
    }
    for (const box of figure.boxes) this.boxes.put(box, boxColour, 0.45);
    if (figure.capsules.length > 0)
      this.putRing(figure.root, batch === this.bystanders ? faintRingTint : ringTint);
  }

  private putGhost(ghost: Figure, seen: Figure): void {
    for (const { a, b, radius, of } of ghost.capsules) {
      if (this.sets.shows(of.set)) this.ghosts.put(a, b, radius, ghostTint);
    }
    for (const box of ghost.boxes) this.boxes.put(box, ghostTint, 0.06);
    this.rings.put(seen.root, ghost.root, ghostTint);
    if (ghost.capsules.length > 0) this.putRing(ghost.root, ghostTint);
  }

  /** The capsules that were hit, or nearly, show whether or not their set does. */
  private highlight({ entity, capsules }: Figure, attack: Attack, time: number): void {
    const now = attack.contacts.filter((contact) => contact.time === time && contact.kind !== "crossed");
    const touches = [...now, attack.nearMiss].filter((touch) => touch?.entity === entity);
    const colour = new Color(outcomeColours[attack.outcome]);
    capsules.forEach(({ a, b, radius }, index) => {
      if (touches.some((touch) => touch?.capsule === index)) this.touched.put(a, b, radius * 1.02, colour);
    });
  }

  private putRing(root: Vector3, colour: Color): void {
    this.rings.putCircle(root.clone().setY(root.y + 0.01), 0.4, colour);
  }
}
