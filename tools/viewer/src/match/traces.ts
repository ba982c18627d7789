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
const healColour = new Color("#7dffd9");
const triggerColour = new Color("#ff5470");
/** The captions of the contacts that a projectile outlasts. */
const stays: Record<string, string | undefined> = { stuck: "stuck", rested: "at rest" };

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

    const labels: Label[] = [];
    const lasts = attack.sweep?.kind === "hazard" || attack.sweep?.kind === "held";
    for (const { kind, counts, point, time: when } of attack.contacts) {
      if (kind === "crossed" || kind === "left" || (lasts && when > time)) continue;
      const at = new Vector3(...point);
      this.dots.put(at, at, 0, counts ? white : attack.outcome === "hit" ? grey : colour);
      if (counts) this.halos.put(at, at, 0, colour);
      const text = stays[kind];
      if (text !== undefined && labels.length === 0) labels.push({ at, text, colour: `#${grey.getHexString()}` });
    }
    if (!attack.nearMiss || time !== attack.decided) return labels;
    const from = new Vector3(...attack.nearMiss.from);
    const to = new Vector3(...attack.nearMiss.to);
    this.bold.put(from, to, white);
    this.dots.put(from, from, 0, colour);
    this.dots.put(to, to, 0, white);
    const text = `${length(attack.nearMiss.gap)} from a hit`;
    return [...labels, { at: from, text, colour: outcomeColours[attack.outcome], clearOf: to }];
  }

  private drawAttack(attack: Attack, time: number, lines: Lines): void {
    const colour = new Color(outcomeColours[attack.outcome]);
    for (const end of attack.rays) lines.put(new Vector3(...attack.origin), new Vector3(...end), colour);
    if (time < attack.used || time > attack.end + afterglow) return;
    const glow = attack.heals ? healColour : fireColour;
    for (const { kind, point, time: when } of attack.contacts) {
      if (kind !== "exploded" || when > time) continue;
      const centre = new Vector3(...point);
      this.volumes.put(centre, centre, attack.blastRadius, glow);
      lines.putCircle(centre, attack.blastRadius, glow);
    }
    const { sweep } = attack;
    if (!sweep) return;

    const key = this.keyOf(Math.min(time, attack.end));
    for (const [index, path] of sweep.paths.map((ref) => this.tables.get(ref)).entries()) {
      if (key < path.value(0, 0) - 1 || key > path.value(path.rows - 1, 0) + 1) continue;
      const at = this.placeIn(path, key, sweep);
      this.drawShape({ ...sweep, radius: sweep.radii[index] ?? sweep.radius }, path, at, colour, glow);
      if (sweep.trigger && time >= sweep.trigger.armed)
        lines.putCircle(path.point(at, 1), sweep.trigger.radius, triggerColour);
    }
    if (!sweep.beam) return;
    const beam = this.tables.get(sweep.beam);
    const at = this.placeIn(beam, key, sweep);
    lines.put(beam.point(at, 1), beam.point(at, 4), glow);
  }

  /** A held hazard is placed anew for each step, so it is never between two of its places. */
  private placeIn(path: Table, key: number, { kind }: Sweep): Bracket {
    return kind === "held" ? onRow(path.find(key + 1).to) : path.find(key);
  }

  private drawShape({ kind, radius }: Sweep, path: Table, at: Bracket, colour: Color, glow: Color): void {
    if (radius === null) this.boxes.put(boxInTable(path, at, 1), glow);
    else if (kind === "blade" || kind === "projectile")
      this.solids.put(path.point(at, 1), path.point(at, 4), radius, colour);
    else this.volumes.put(path.point(at, 1), path.point(at, 4), radius, glow);
  }

  /** The whole flight of each pellet, the fan of a swing, or the throw of a hazard. */
  private drawTrail(attack: Attack, { kind, paths }: Sweep, colour: Color): void {
    const [first] = paths;
    if (!first || kind === "held") return;
    if (kind === "hazard") {
      this.bold.put(new Vector3(...attack.origin), this.tables.get(first).point(onRow(0), 1), colour);
      return;
    }
    const lines = paths.length > 1 && kind !== "blade" ? this.faint : this.bold;
    for (const path of paths.map((ref) => this.tables.get(ref))) {
      const last = path.find(this.keyOf(attack.end));
      let before = onRow(0);
      for (let row = 0; row <= last.to; row++) {
        const at = row === last.to ? last : onRow(row);
        if (row > 0) lines.put(path.point(before, 4), path.point(at, 4), colour);
        if (kind === "blade") this.faint.put(path.point(at, 1), path.point(at, 4), colour);
        before = at;
      }
    }
  }

  private keyOf(time: number): number {
    return (time - this.page.from) / timeUnit;
  }
}
