import { Color, Group, Vector3 } from "three";
import type { Attack } from "../data/format";
import { Boxes } from "../scene/boxes";
import { armourLook, Capsules } from "../scene/capsules";
import type { Label } from "../scene/labels";
import { Lines } from "../scene/lines";
import { deadColour, ghostColour, outcomeColours, partColour, screenColour, unseenColour } from "../scene/palette";
import type { SetSwitches } from "../ui/switches";
import { type Figure, type Figures, topOf } from "./figure";

const offColour = "#b9c4d4";
const ghostTint = new Color(ghostColour);
const shooterColour = "#b9c4d4";
const ringTint = new Color("#75849c");
const faintRingTint = new Color("#3a4556");
const maxCaptionedSubjects = 4;

const tints = new Map<string, Color>();

/** Parses each colour once, since thousands of props may ask for it in every frame. */
function tint(colour: string): Color {
  const parsed = tints.get(colour) ?? new Color(colour);
  tints.set(colour, parsed);
  return parsed;
}

function nameOf({ names }: Attack, entity: number): string {
  return names[entity] ?? `Body ${entity}`;
}

/** Says whose picture of a target this is. */
function judgedHow({ outcome, player, marks }: Attack): string {
  if (outcome === "refused") return "as seen";
  return player === 0 || marks.includes("clamped") || marks.includes("by the host") ? "as judged" : "as seen and judged";
}

/** The parts of this body that the attack met at this time, or nearly. */
function touchedParts({ entity }: Figure, attack: Attack, time: number): Set<number | null> {
  const now = attack.contacts.filter((contact) => contact.time === time && contact.kind !== "crossed");
  return new Set([...now, attack.nearMiss].flatMap((touch) => (touch?.entity === entity ? [touch.part] : [])));
}

/** Draws every body at one time. Those that the chosen attack concerns are the exported ones, unblended. */
export class Bodies extends Group {
  /** Whether the shooter's eye has a target of its own, as the attacker saw it, and the captions for that. */
  showsScreen = false;
  screenLabels: Label[] = [];

  /** Apart from the rest, because it would fill the shooter's own view. */
  private readonly attacker = new Group();
  /** A clamped attack's target on its attacker's screen: an outline from outside, and solid from the eye. */
  private readonly screenOutline = new Capsules({ opacity: [0.07, 0.6], shading: 0, skin: true, order: 5 });
  private readonly screenBody = new Capsules({});
  private readonly shooter = new Capsules({});
  private readonly shooterArmour = new Capsules(armourLook);
  private readonly armour = new Capsules(armourLook);
  private readonly crowd = new Capsules({ segments: 12 });
  /** At the judged instant the crowd is see-through, so that nobody hides the target. */
  private readonly bystanders = new Capsules({ segments: 16, opacity: [0.2, 0.35], skin: true, order: 6 });
  private readonly subjects = new Capsules({});
  private readonly touched = new Capsules({ opacity: [0.55, 1], shading: 0.3, order: 1 });
  private readonly ghosts = new Capsules({ opacity: [0.07, 0.6], shading: 0, skin: true, order: 5 });
  private readonly touchedArmour = new Capsules({ ...armourLook, shading: 0, lattice: 1, order: 3 });
  /** Where a capsule that the attack went through would have been. */
  private readonly missing = new Capsules({ opacity: [0, 0.5], shading: 0, order: 4 });
  /** Bodies that were not on the attacker's screen, and so are not in its eye's picture. */
  private readonly unseen = new Capsules({ opacity: [0.3, 0.9], shading: 0.5, skin: true, order: 5 });
  private readonly boxes = new Boxes(0.45);
  private readonly ghostBoxes = new Boxes(0.06);
  private readonly rings = new Lines(1.5);

  constructor(
    private readonly figures: Figures,
    private readonly sets: SetSwitches,
  ) {
    super();
    this.attacker.add(this.shooter, this.shooterArmour);
    this.add(this.attacker, this.crowd, this.bystanders, this.subjects, this.touched, this.ghosts);
    this.add(this.armour, this.touchedArmour, this.missing, this.ghostBoxes, this.boxes, this.rings);
    this.add(this.screenOutline, this.screenBody, this.unseen);
  }

  setSolid(solid: boolean): void {
    this.boxes.setSolid(solid);
  }

  /** Shows what belongs in a picture from the shooter's eye, or from elsewhere. */
  dressFor(isEye: boolean): void {
    const isOnScreen = isEye && this.showsScreen;
    this.attacker.visible = this.screenOutline.visible = this.unseen.visible = !isEye;
    this.screenBody.visible = isOnScreen;
    for (const judged of [this.subjects, this.touched, this.touchedArmour, this.armour, this.ghosts])
      judged.visible = !isOnScreen;
  }

  /** Returns the captions. */
  draw(time: number, attack: Attack | null, withGhosts: boolean): Label[] {
    this.traverse((child) => {
      if (child instanceof Capsules || child instanceof Boxes) child.clearAll();
    });
    const drawn = new Set<number>();
    const labels = attack ? this.drawCast(time, attack, withGhosts, drawn) : [];
    this.showsScreen = false;
    if (attack?.onScreen && time === attack.decided) labels.push(this.drawScreen(attack, attack.onScreen, drawn));
    const involved = new Set(attack?.subjects.map(({ seen }) => seen.entity));
    const isStart = time === attack?.used || time === attack?.asked;
    for (const figure of this.figures.everyone(time)) {
      if (drawn.has(figure.entity)) continue;
      if (figure.entity === attack?.attacker) this.put(figure, this.shooter);
      else if (isStart && attack.unseen.includes(figure.entity) && figure.boxes.length === 0)
        labels.push(this.drawUnseen(figure, attack, time));
      else if (involved.has(figure.entity)) this.put(figure, this.subjects);
      else this.put(figure, time === attack?.decided ? this.bystanders : this.crowd);
    }
    this.rings.commit();
    return labels;
  }

  private drawCast(time: number, attack: Attack, withGhosts: boolean, drawn: Set<number>): Label[] {
    const labels: Label[] = [];
    for (const { seen, ghost, withheld } of attack.subjects.filter((subject) => subject.time === time)) {
      const figure = this.figures.at(seen);
      const captions = drawn.size < maxCaptionedSubjects ? labels : [];
      drawn.add(figure.entity);
      if (figure.entity === attack.attacker) {
        this.put(figure, this.shooter);
        labels.push({ at: topOf(figure), text: nameOf(attack, attack.attacker), colour: shooterColour });
        continue;
      }
      if (withheld) {
        captions.push(this.drawUnseen(figure, attack, time));
        continue;
      }
      const touched = touchedParts(figure, attack, time);
      const colour = new Color(outcomeColours[attack.outcome]);
      this.put({ ...figure, boxes: figure.boxes.filter(({ part }) => !touched.has(part)) }, this.subjects);
      this.highlight(figure, touched, colour);
      captions.push(...this.explainParts(figure, attack, time));
      captions.push({ at: topOf(figure), text: `${nameOf(attack, figure.entity)} ${judgedHow(attack)}`, colour: "#ffffff" });
      // A crate's ghost would only hide the crate.
      if (!ghost || !withGhosts || (ghost.moved === 0 && figure.capsules.length === 0)) continue;
      const later = this.figures.at(ghost.track);
      this.putGhost(later, figure);
      if (seen === attack.subjects[0]?.seen && attack.ghostCaption !== "")
        captions.push({ at: topOf(later), text: attack.ghostCaption, colour: ghostColour });
    }
    if (attack.shooter && time === attack.decided && !drawn.has(attack.attacker)) {
      const figure = this.figures.at(attack.shooter);
      drawn.add(figure.entity);
      this.put(figure, this.shooter);
      labels.push({ at: topOf(figure), text: nameOf(attack, attack.attacker), colour: shooterColour });
    }
    return labels;
  }

  /** Returns its caption. */
  private drawUnseen(figure: Figure, attack: Attack, time: number): Label {
    const touched = touchedParts(figure, attack, time);
    for (const { a, b, radius, of, part } of figure.capsules) {
      if (touched.has(part)) this.unseen.put(a, b, radius, tint(outcomeColours[attack.outcome]));
      else if (this.sets.shows(of.set)) this.unseen.put(a, b, radius, tint(unseenColour));
    }
    for (const { matrix } of figure.boxes) this.ghostBoxes.put(matrix, tint(unseenColour));
    const text = `${nameOf(attack, figure.entity)}, not on the attacker’s screen`;
    return { at: topOf(figure), text, colour: unseenColour };
  }

  /** Returns its caption from outside. */
  private drawScreen(attack: Attack, { track, hit }: NonNullable<Attack["onScreen"]>, drawn: Set<number>): Label {
    const figure = this.figures.at(track);
    drawn.add(figure.entity);
    for (const { a, b, radius, of, part } of figure.capsules) {
      if (!this.sets.shows(of.set) && part !== hit?.part) continue;
      this.screenOutline.put(a, b, radius, tint(screenColour));
      this.screenBody.put(a, b, radius, tint(part === hit?.part ? screenColour : partColour(of, "capsule")));
    }
    const text = `${nameOf(attack, figure.entity)} on the attacker’s screen`;
    this.showsScreen = true;
    const label = { at: topOf(figure), text, colour: screenColour };
    this.screenLabels = [label];
    return label;
  }

  private put(figure: Figure, batch: Capsules): void {
    for (const { a, b, radius, of } of figure.capsules) {
      if (!this.sets.shows(of.set)) continue;
      const into = of.material === null ? batch : batch === this.shooter ? this.shooterArmour : this.armour;
      into.put(a, b, radius, tint(figure.dead ? deadColour : partColour(of, "capsule")));
    }
    for (const { matrix, of } of figure.boxes)
      this.boxes.put(matrix, tint(figure.dead ? deadColour : partColour(of, "box")));
    if (figure.capsules.length > 0)
      this.putRing(figure.root, batch === this.bystanders ? faintRingTint : ringTint);
  }

  private putGhost(ghost: Figure, seen: Figure): void {
    for (const { a, b, radius, of } of ghost.capsules) {
      if (this.sets.shows(of.set)) this.ghosts.put(a, b, radius, ghostTint);
    }
    for (const { matrix } of ghost.boxes) this.ghostBoxes.put(matrix, ghostTint);
    this.rings.put(seen.root, ghost.root, ghostTint);
    if (ghost.capsules.length > 0) this.putRing(ghost.root, ghostTint);
  }

  /** The capsules that were hit, or nearly, show whether or not their set does. */
  private highlight({ capsules, boxes }: Figure, touched: Set<number | null>, colour: Color): void {
    for (const { a, b, radius, of } of capsules.filter(({ part }) => touched.has(part)))
      (of.material === null ? this.touched : this.touchedArmour).put(a, b, radius * 1.02, colour);
    for (const { matrix } of boxes.filter(({ part }) => touched.has(part))) this.boxes.put(matrix, colour);
  }

  /** Outlines the missing capsule that the attack went through. Returns captions for it and for what broke. */
  private explainParts({ entity, capsulesOff }: Figure, attack: Attack, time: number): Label[] {
    const colour = outcomeColours[attack.outcome];
    const labels = attack.contacts
      .filter((contact) => contact.entity === entity && contact.time === time && contact.effect !== "")
      .map(({ point, effect }) => ({ at: new Vector3(...point), text: effect, colour }));
    const { throughOff } = attack;
    const gone = throughOff?.entity === entity && capsulesOff.find(({ part }) => part === throughOff.part);
    if (!gone) return labels;
    this.missing.put(gone.a, gone.b, gone.radius, tint(offColour));
    const at = gone.a.clone().lerp(gone.b, 0.5);
    return [...labels, { at, text: `${gone.of.name} is off`, colour: offColour }];
  }

  private putRing(root: Vector3, colour: Color): void {
    this.rings.putCircle(root.clone().setY(root.y + 0.01), 0.4, colour);
  }
}
