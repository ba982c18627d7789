import { Box3, Color, Group, MathUtils, Vector3 } from "three";
import type { Clip, Hitbox, Move } from "../data/format";
import { type Bracket, onRow, type Table, type Tables } from "../data/table";
import { Capsules } from "../scene/capsules";
import type { Label } from "../scene/labels";
import { Lines } from "../scene/lines";
import { accented, button, el, setPressed } from "../ui/dom";
import type { Binding } from "../ui/keys";
import { Switch } from "../ui/switches";
import { lanes, type Timeline } from "../ui/timeline";

const colours = ["#ff3d5a", "#ffc933", "#2fe68a", "#3d8bff", "#e055ff", "#ff8a2b", "#39e0e6", "#ffffff"];
/** A trail shows its hitbox at about this interval, in at most so many places. */
const trailSeconds = 0.004;
const maxTrailSteps = 256;

function colourOf(index: number): string {
  return colours[index % colours.length] ?? "#ffffff";
}

/** Between the rows of a table of even keys. */
function keyAt({ rows }: Table, share: number): Bracket {
  const place = MathUtils.clamp(share, 0, 1) * (rows - 1);
  return { from: Math.floor(place), to: Math.ceil(place), share: place % 1 };
}

function factList(facts: [string, string][]): HTMLElement {
  return el("dl.facts", ...facts.map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

/** A move's hitboxes over its character: each while it is active, the trail that it sweeps, and its window. */
export class MoveView extends Group {
  readonly panel: HTMLElement;
  readonly trails: Switch;
  private readonly active = new Capsules({ opacity: [0.85, 1], shading: 0.3, order: 7 });
  private readonly lines = new Lines(1, 0.45);
  private readonly rows: HTMLElement[];

  constructor(
    private readonly move: Move,
    private readonly clip: Clip,
    private readonly tables: Tables,
    timeline: Timeline,
    changed: () => void,
  ) {
    super();
    const { hitboxes } = move;
    this.trails = new Switch("trails", "What each hitbox sweeps (T)", true, changed);
    this.add(this.active, this.lines);
    hitboxes.forEach((hitbox, index) => this.putTrail(hitbox, new Color(colourOf(index))));
    this.lines.commit();
    timeline.setMarks(
      hitboxes.map(({ from, to }, i) => ({ time: from, until: to, colour: colourOf(i), lane: i % lanes })),
    );

    this.rows = hitboxes.map(({ name, from, to }) => {
      const window = `${Math.round(from * 1000)} to ${Math.round(to * 1000)} ms`;
      return button([el("span.swatch", name), el("span", window)], "Go to its start", () => timeline.seek(from));
    });
    const sections = hitboxes.map(({ facts }, i) =>
      accented(el("section.hitbox", this.rows[i] ?? null, factList(facts)), colourOf(i)),
    );
    const title = el("h2", "Hitboxes");
    this.panel = el("aside.left.move", factList(move.facts), title, ...sections);
  }

  binding(): Binding {
    return { help: "Trails", keys: { t: this.trails.flip } };
  }

  /** How far root motion moves the body from where the clip's frames have it. */
  bodyShift(time: number): Vector3 {
    return this.move.clipTravels ? new Vector3() : this.rootAt(time);
  }

  /** Around the rig as it starts and ends, and all that the hitboxes sweep. */
  bounds(): Box3 {
    const ends = this.tables.get(this.clip.ends);
    const bounds = new Box3().expandByPoint(new Vector3());
    for (let column = 0; column < ends.columns; column += 3) {
      bounds.expandByPoint(ends.point(onRow(0), column));
      bounds.expandByPoint(ends.point(onRow(ends.rows - 1), column).add(this.bodyShift(this.clip.duration)));
    }
    for (const point of this.move.hitboxes.flatMap((hitbox) => this.trail(hitbox)).flat())
      bounds.expandByPoint(point);
    return bounds;
  }

  /** Returns the labels of the active hitboxes. */
  draw(time: number): Label[] {
    const labels: Label[] = [];
    this.lines.visible = this.trails.on;
    this.active.clearAll();
    this.move.hitboxes.forEach((hitbox, index) => {
      const ends = hitbox.from <= time && time <= hitbox.to ? this.endsAt(hitbox, time) : null;
      const row = this.rows[index];
      if (row) setPressed(row, ends !== null);
      if (!ends) return;
      this.active.put(...ends, hitbox.radius, new Color(colourOf(index)));
      labels.push({ at: ends[1], text: hitbox.name, colour: colourOf(index) });
    });
    return labels;
  }

  private rootAt(time: number): Vector3 {
    const keys = this.tables.get(this.move.rootMotion);
    return keys.rows === 0 ? new Vector3() : keys.point(keyAt(keys, time / this.clip.duration), 0);
  }

  /** Null for one that follows a capsule which the rig lacks. */
  private endsAt({ capsule, track, from, to }: Hitbox, time: number): [Vector3, Vector3] | null {
    const read = (table: Table, share: number, column: number, shift: Vector3): [Vector3, Vector3] => [
      table.point(keyAt(table, share), column).add(shift),
      table.point(keyAt(table, share), column + 3).add(shift),
    ];
    if (track.rows > 0) return read(this.tables.get(track), (time - from) / (to - from), 0, this.rootAt(time));
    if (capsule === null) return null;
    return read(this.tables.get(this.clip.ends), time / this.clip.duration, 6 * capsule, this.bodyShift(time));
  }

  private trail(hitbox: Hitbox): [Vector3, Vector3][] {
    const steps = Math.min(Math.ceil((hitbox.to - hitbox.from) / trailSeconds), maxTrailSteps);
    return Array.from({ length: steps + 1 }, (_, step) =>
      this.endsAt(hitbox, MathUtils.lerp(hitbox.from, hitbox.to, step / steps)),
    ).filter((ends) => ends !== null);
  }

  private putTrail(hitbox: Hitbox, colour: Color): void {
    this.trail(hitbox).forEach(([a, b], step, all) => {
      const [lastA, lastB] = all[step - 1] ?? [a, b];
      this.lines.put(a, b, colour);
      this.lines.put(lastA, a, colour);
      this.lines.put(lastB, b, colour);
    });
  }
}
