import { Color, Group, Vector3 } from "three";
import { type Attack, type MatchPage, type Sweep, timeUnit } from "../data/format";
import { type Bracket, onRow, type Table, type Tables } from "../data/table";
import { Boxes, boxInTable } from "../scene/boxes";
import { Capsules } from "../scene/capsules";
import type { Label } from "../scene/labels";
import { Lines } from "../scene/lines";
import { outcomeColours } from "../scene/palette";
import { length } from "../ui/units";

/** How long an attack lingers in the picture once it is over. */
const afterglow = 0.12;
const white = new Color("#ffffff");
const grey = new Color("#8e9aad");
const fireColour = new Color("#ff8a3d");

/** Draws attacks: rays, flights, blades, hazards, and where they touched. */
export class Traces extends Group {
  private readonly bold = new Lines(2.5);
  private readonly faint = new Lines(1.2, 0.55);
  private readonly solids = new Capsules({ shading: 0.4, leastSize: 0.004, segments: 16 });
  private readonly volumes = new Capsules({ opacity: [0.03, 0.45], shading: 0, segments: 40, order: 3 });
  private readonly boxes = new Boxes(0.15);
  private readonly halos = new Capsules({
    shading: 0,
    leastSize: 0.017,
    onTop: true,
    segments: 16,
    order: 8,
  });
  private readonly dots = new Capsules({ shading: 0, leastSize: 0.009, onTop: true, segments: 16, order: 9 });

  constructor(
    private readonly page: MatchPage,
    private readonly tables: Tables,
  ) {
    super();
    this.add(this.bold, this.faint, this.solids, this.volumes, this.boxes, this.halos, this.dots);
  }

  /** The chosen attack shows at any time, and the others while they last. Returns the captions. */
  draw(time: number, chosen: Attack | null, others: Attack[]): Label[] {
    for (const batch of [this.solids, this.volumes, this.boxes, this.halos, this.dots]) batch.clearAll();
    for (const attack of others) {
      if (attack === chosen || time < attack.used || time > attack.end + afterglow) continue;
      this.drawAttack(attack, time, this.faint);
    }
    const labels = chosen ? this.drawChosen(chosen, time) : [];
    this.bold.commit();
    this.faint.commit();
    return labels;
  }

  private drawChosen(attack: Attack, time: number): Label[] {
    const colour = new Color(outcomeColours[attack.outcome]);
    this.drawAttack(attack, time, attack.rays.length > 1 ? this.faint : this.bold);
    if (attack.sweep) this.drawTrail(attack, attack.sweep, colour);

    for (const { kind, counts, point, time: when } of attack.contacts) {
      if (kind === "crossed" || kind === "left" || (attack.sweep?.kind === "hazard" && when > time)) continue;
      const at = new Vector3(...point);
      this.dots.put(at, at, 0, counts ? white : attack.outcome === "hit" ? grey : colour);
      if (counts) this.halos.put(at, at, 0, colour);
    }
    if (!attack.nearMiss || time !== attack.decided) return [];
    const from = new Vector3(...attack.nearMiss.from);
    const to = new Vector3(...attack.nearMiss.to);
    this.bold.put(from, to, white);
    this.dots.put(from, from, 0, colour);
    this.dots.put(to, to, 0, white);
    const text = `${length(attack.nearMiss.gap)} from a hit`;
    return [{ at: from, text, colour: outcomeColours[attack.outcome] }];
  }

  private drawAttack(attack: Attack, time: number, lines: Lines): void {
    const colour = new Color(outcomeColours[attack.outcome]);
    for (const end of attack.rays) lines.put(new Vector3(...attack.origin), new Vector3(...end), colour);
    const { sweep } = attack;
    if (!sweep || time < attack.used || time > attack.end + afterglow) return;

    const key = this.keyOf(Math.min(time, attack.end));
    for (const path of sweep.paths.map((ref) => this.tables.get(ref))) {
      if (key < path.value(0, 0) - 1 || key > path.value(path.rows - 1, 0) + 1) continue;
      this.drawShape(sweep, path, path.find(key), colour);
    }
    for (const blast of attack.contacts.filter(
      ({ kind, time: when }) => kind === "exploded" && when <= time,
    )) {
      const centre = new Vector3(...blast.point);
      this.volumes.put(centre, centre, sweep.blastRadius, fireColour);
      lines.putCircle(centre, sweep.blastRadius, fireColour);
    }
  }

  private drawShape({ kind, radius }: Sweep, path: Table, at: Bracket, colour: Color): void {
    if (radius === null) this.boxes.put(boxInTable(path, at, 1), fireColour);
    else if (kind === "hazard") this.volumes.put(path.point(at, 1), path.point(at, 4), radius, fireColour);
    else this.solids.put(path.point(at, 1), path.point(at, 4), radius, colour);
  }

  /** The whole of a flight, the fan of a swing, or the throw of a hazard. */
  private drawTrail(attack: Attack, { kind, paths: [first] }: Sweep, colour: Color): void {
    if (!first) return;
    const path = this.tables.get(first);
    if (kind === "hazard") {
      this.bold.put(new Vector3(...attack.origin), path.point(onRow(0), 1), colour);
      return;
    }
    const last = path.find(this.keyOf(attack.end));
    let before = onRow(0);
    for (let row = 0; row <= last.to; row++) {
      const at = row === last.to ? last : onRow(row);
      if (row > 0) this.bold.put(path.point(before, 4), path.point(at, 4), colour);
      if (kind === "blade") this.faint.put(path.point(at, 1), path.point(at, 4), colour);
      before = at;
    }
  }

  private keyOf(time: number): number {
    return (time - this.page.from) / timeUnit;
  }
}
