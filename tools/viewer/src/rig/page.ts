import { Box3, Color, Matrix4, Sphere, Vector3 } from "three";
import { type Clip, firstBoxPart, type RigBox, type RigPage } from "../data/format";
import type { Bracket, Tables } from "../data/table";
import { Boxes, boxInTable } from "../scene/boxes";
import { armourLook, Capsules } from "../scene/capsules";
import { ground } from "../scene/ground";
import type { Label } from "../scene/labels";
import { partColour } from "../scene/palette";
import { Stage } from "../scene/stage";
import { accented, button, type Child, el, header, setPressed } from "../ui/dom";
import { bindKeys, hints } from "../ui/keys";
import { List } from "../ui/list";
import { SetSwitches, Switch } from "../ui/switches";
import { Timeline } from "../ui/timeline";
import { counted, length } from "../ui/units";
import { MoveView } from "./move";
import { Skin } from "./skin";

const stepSeconds = 1 / 30;

function frameAt({ duration, ends }: Clip, time: number): Bracket {
  const frames = duration > 0 ? Math.min(time / duration, 1) * (ends.rows - 1) : 0;
  return { from: Math.floor(frames), to: Math.ceil(frames), share: frames % 1 };
}

function boxName({ name }: RigBox, index: number): string {
  return name || `box ${index + 1}`;
}

function clipRow({ name, duration }: Clip): HTMLElement {
  return el(
    "div.clip",
    el("span.title", name),
    el("span.when", duration > 0 ? `${duration.toFixed(2)} s` : "pose"),
  );
}

/** A rig's capsules and boxes over its model, clip by clip. */
class RigView {
  private clip: Clip | null = null;
  /** The part that is singled out. */
  private picked: number | null = null;
  private readonly stage = new Stage();
  private readonly timeline = new Timeline(() => this.draw());
  private readonly clips = new List("Clips", clipRow, (clip: Clip) => this.choose(clip));
  private readonly mesh = new Switch("mesh", "The model's mesh (M)", true, () => this.draw());
  private readonly capsules = new Capsules({ opacity: [0.42, 0.95], shading: 0.75, skin: true, order: 4 });
  private readonly pickedCapsule = new Capsules({ opacity: [0.6, 1], shading: 0.4, onTop: true, order: 6 });
  private readonly armour = new Capsules({ ...armourLook, order: 5 });
  private readonly boxes = new Boxes(0.3);
  private readonly sets: SetSwitches;
  private readonly skin: Skin;
  private readonly move: MoveView | null;
  /** By part. */
  private readonly rows = new Map<number, HTMLElement>();

  constructor(
    private readonly page: RigPage,
    private readonly tables: Tables,
  ) {
    this.sets = new SetSwitches([page.rig], () => this.draw());
    this.skin = new Skin(page, tables);
    const last = page.clips.at(-1);
    this.move = page.move && last ? new MoveView(page.move, last, tables, this.timeline, () => this.draw()) : null;
    if (this.move) this.stage.scene.add(this.move);
    this.stage.scene.add(this.skin, this.capsules, this.armour, this.boxes, this.pickedCapsule);
    page.rig.capsules.forEach((capsule, index) => {
      const { name, group, material, radius } = capsule;
      this.addRow(index, partColour(capsule, "capsule"), [
        el(material === null ? "span.swatch" : "span.swatch.armour", name),
        el("span", material ?? page.groups[group ?? -1] ?? ""),
        el("span", length(radius)),
      ]);
    });
    page.rig.boxes.forEach((box, index) => {
      this.addRow(firstBoxPart + index, partColour(box, "box"), [
        el("span.swatch.box", boxName(box, index)),
        el("span", box.material ?? ""),
        el("span", box.followsBone ? "on a bone" : "fixed"),
      ]);
    });
  }

  open(): void {
    const { page, stage, timeline, move } = this;
    const [play, step, ...timeKeys] = timeline.bindings(page.move?.tick ?? stepSeconds);
    const clip = {
      help: "Clip",
      keys: { ArrowUp: () => this.clips.step(-1), ArrowDown: () => this.clips.step(1) },
    };
    const main = move ? [play, step, move.binding()] : [clip, play, step];
    const view = { help: "Mesh, frame the model", keys: { m: this.mesh.flip, f: () => this.frame() } };
    stage.element.append(this.sets.panel(page.groups, move ? [this.mesh, move.trails] : [this.mesh]), hints(main));
    const help = bindKeys([...main, ...timeKeys, ...stage.bindings(), view, this.sets.binding()]);
    document.body.replaceChildren(
      header(page.move?.name ?? page.rig.name, [page.file, page.model].filter(Boolean).join(" · "), help),
      move?.panel ?? el("aside.left", el("p.total", counted(page.clips.length - 1, "clip")), this.clips.element),
      stage.element,
      el("aside.right", ...this.capsuleTables(), this.boxTable()),
      timeline.element,
    );

    timeline.loops = true;
    this.clips.setItems(page.clips);
    this.clips.step(1);
    const lowest = this.frame().min.y;
    // A blade may cut into the floor.
    const floor = move ? 0 : Math.min(lowest, 0);
    stage.scene.add(ground(new Vector3(0, floor, 0), new Vector3(0, 1, 0)));
    // The rest pose, which comes first, has placed the camera and the floor.
    this.clips.step(1);
  }

  private capsuleTables(): HTMLElement[] {
    const { capsules } = this.page.rig;
    return [...new Set(capsules.map(({ set }) => set))].map((set) => {
      const rows = [...this.rows].flatMap(([part, row]) => (capsules[part]?.set === set ? [row] : []));
      const title = `${set} · ${counted(rows.length, "capsule")} · radii`;
      return el("section", el("h2", title), el("div.capsules", ...rows));
    });
  }

  private boxTable(): Child {
    const rows = [...this.rows].flatMap(([part, row]) => (part >= firstBoxPart ? [row] : []));
    return rows.length > 0 && el("section", el("h2", "Boxes · material"), el("div.capsules", ...rows));
  }

  private addRow(part: number, colour: string, cells: HTMLElement[]): void {
    this.rows.set(part, accented(button(cells, "Single out this part", () => this.pick(part)), colour));
  }

  /** Returns the bounds of the mesh as it stands, and of all of a move. */
  private frame(): Box3 {
    this.skin.geometry.computeBoundingBox();
    const bounds = this.skin.geometry.boundingBox ?? new Box3();
    if (this.move) bounds.union(this.move.bounds());
    const sphere = bounds.getBoundingSphere(new Sphere());
    // A level cut reads best from above, and leaves the corners of its bounds empty.
    sphere.radius *= this.move ? 0.9 : 1.15;
    this.stage.frame(sphere, new Vector3(0.6, this.move ? 0.75 : 0.25, 1));
    return bounds;
  }

  private choose(clip: Clip): void {
    this.clip = clip;
    this.clips.mark(clip);
    this.timeline.setSpan(0, clip.duration);
    this.timeline.show(0);
    if (!matchMedia("(prefers-reduced-motion)").matches) this.timeline.play();
  }

  private pick(part: number): void {
    this.picked = this.picked === part ? null : part;
    this.rows.forEach((row, index) => setPressed(row, index === this.picked));
    this.draw();
  }

  private draw(): void {
    if (!this.clip) return;
    const at = frameAt(this.clip, this.timeline.time);
    const shift = this.move?.bodyShift(this.timeline.time) ?? new Vector3();
    this.skin.position.copy(shift);
    this.skin.visible = this.mesh.on;
    this.skin.pose(this.tables.get(this.clip.bones), at);

    const ends = this.tables.get(this.clip.ends);
    const labels: Label[] = this.move?.draw(this.timeline.time) ?? [];
    for (const shapes of [this.capsules, this.armour, this.boxes, this.pickedCapsule]) shapes.clearAll();
    this.page.rig.capsules.forEach((capsule, index) => {
      const { name, radius, material, set } = capsule;
      const [a, b] = [ends.point(at, 6 * index).add(shift), ends.point(at, 6 * index + 3).add(shift)];
      const colour = partColour(capsule, "capsule");
      const batch = material === null ? this.capsules : this.armour;
      if (this.sets.shows(set)) batch.put(a, b, radius, new Color(colour));
      if (index !== this.picked) return;
      this.pickedCapsule.put(a, b, radius, new Color(colour));
      labels.push({ at: a.clone().lerp(b, 0.5), text: name, colour });
    });
    const boxes = this.tables.get(this.clip.boxes);
    this.page.rig.boxes.forEach((box, index) => {
      const matrix = boxInTable(boxes, at, 12 * index).premultiply(new Matrix4().makeTranslation(shift));
      const isPicked = firstBoxPart + index === this.picked;
      const colour = isPicked ? "#ffffff" : partColour(box, "box");
      this.boxes.put(matrix, new Color(colour));
      const centre = new Vector3().setFromMatrixPosition(matrix);
      if (isPicked) labels.push({ at: centre, text: boxName(box, index), colour });
    });
    this.stage.labels.set(labels);
    this.stage.redraw();
  }
}

export function showRig(page: RigPage, tables: Tables): void {
  new RigView(page, tables).open();
}
