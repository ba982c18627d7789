import { Box3, Color, Group, Mesh, Raycaster, Sphere, Vector2, Vector3 } from "three";
import type { LevelPage, RestingRig } from "../data/format";
import type { Tables } from "../data/table";
import { Boxes, boxMatrix } from "../scene/boxes";
import { armourLook, Capsules } from "../scene/capsules";
import { armourColour, ghostColour, groupColour } from "../scene/palette";
import { Stage } from "../scene/stage";
import { accented, button, el, header, select, setPressed } from "../ui/dom";
import { bindKeys, hints } from "../ui/keys";
import { Switch } from "../ui/switches";
import { length } from "../ui/units";
import { materialColour, Solids } from "./solids";

const viewpoint = new Vector3(0.55, 0.75, 1);

/** A game's level, coloured by material, with one of its rigs in it for scale. */
class LevelView {
  private rig: RestingRig | undefined;
  private readonly place: Vector3;
  private readonly stage = new Stage();
  private readonly level = new Group();
  private readonly solids: Solids[];
  private readonly solid = new Switch("solid walls", "Or see through them (X)", true, () => this.draw());
  private readonly backs = new Switch("back faces", "Off, to look into rooms (B)", true, () => this.draw());
  private readonly capsules = new Capsules({});
  private readonly armour = new Capsules(armourLook);
  /** The rig again, faintly, where walls hide it. */
  private readonly outline = new Capsules({ opacity: [0.3, 0.5], shading: 0, onTop: true, leastSize: 0.002 });
  private readonly boxes = new Boxes(0.6);

  constructor(
    private readonly page: LevelPage,
    tables: Tables,
  ) {
    this.rig = page.rigs[page.openingRig];
    this.place = new Vector3(...page.place);
    const positions = Solids.positionsOf(page, tables);
    this.solids = page.materials.map((_, material) => new Solids(page, tables, material, positions));
    for (const solids of this.solids) this.level.add(solids);
    this.stage.scene.add(this.level, this.capsules, this.armour, this.outline, this.boxes);
  }

  open(): void {
    const { page, stage } = this;
    const frame = { help: "Frame the level, the rig", keys: { l: () => this.frameLevel(), f: () => this.frameRig() } };
    const walls = { help: "Solid walls, back faces", keys: { x: this.solid.flip, b: this.backs.flip } };
    const legend = el("div.legend", el("div", el("h2", "Show"), this.solid.element, this.backs.element));
    stage.element.append(legend, hints([frame, walls]));
    stage.element.addEventListener("dblclick", (event) => this.moveRig(event));
    const help = bindKeys([frame, walls, ...stage.bindings()]);
    document.body.classList.add("level");
    document.body.replaceChildren(header(page.game, page.file, help), stage.element, el("aside.right", ...this.panels()));
    this.frameLevel();
    this.draw();
  }

  private panels(): HTMLElement[] {
    const { page } = this;
    const rows = this.solids.flatMap((solids, material) => {
      const { planes, boxes, triangles } = solids.shapes;
      const count = planes + boxes + triangles;
      if (count === 0) return [];
      const { name, resistance } = page.materials[material] ?? { name: "", resistance: null };
      const cells = [
        el("span.swatch", name),
        el("span", resistance === null ? "stops all" : `× ${resistance}`),
        el("span", count.toLocaleString("en")),
      ];
      const row = button(cells, "Show or hide this material", () => {
        solids.visible = !solids.visible;
        setPressed(row, solids.visible);
        this.draw();
      });
      setPressed(row, true);
      return [accented(row, materialColour(material))];
    });
    const rigs = select(
      "Rig",
      page.rigs.map(({ name, height }, index) => [`${index}`, `${name}, ${length(height)} tall`]),
      (value) => {
        this.rig = page.rigs[Number(value)];
        this.draw();
      },
    );
    rigs.value = `${page.openingRig}`;
    return [
      el("section", el("h2", "Level"), ...page.notes.map((note) => el("p", note))),
      el("section", el("h2", "Materials · resistance · shapes"), el("div.capsules", ...rows)),
      el("section", el("h2", "Rig, for scale"), rigs, el("p", "Double-click a surface to stand it there.")),
    ];
  }

  private frameLevel(): void {
    const bounds = new Box3(new Vector3(...this.page.bounds[0]), new Vector3(...this.page.bounds[1]));
    const sphere = bounds.expandByPoint(this.place).getBoundingSphere(new Sphere());
    sphere.radius = Math.max(sphere.radius, 2 * (this.rig?.height ?? 1));
    // A large level needs the depth buffer's precision further out.
    Object.assign(this.stage.orbit, { near: Math.max(0.05, sphere.radius / 500), far: Math.max(3000, 20 * sphere.radius) });
    this.stage.frame(sphere, viewpoint);
  }

  private frameRig(): void {
    const height = Math.max(this.rig?.height ?? 0, 0.5);
    this.stage.frame(new Sphere(new Vector3(0, height / 2, 0).add(this.place), 2 * height), viewpoint);
  }

  private moveRig({ clientX, clientY }: MouseEvent): void {
    const { left, top, width, height } = this.stage.element.getBoundingClientRect();
    const caster = new Raycaster();
    const at = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    caster.setFromCamera(at, this.stage.orbit);
    const surfaces = this.solids.flatMap((solids) => (solids.visible ? solids.children : []));
    const [hit] = caster.intersectObjects(surfaces.filter((surface) => surface instanceof Mesh));
    if (hit) this.place.copy(hit.point);
    this.draw();
  }

  private draw(): void {
    const { place, rig } = this;
    for (const solids of this.solids) solids.dress(this.solid.on, this.backs.on);
    for (const shapes of [this.capsules, this.armour, this.outline, this.boxes]) shapes.clearAll();
    for (const { a, b, radius, group, armour } of rig?.capsules ?? []) {
      const ends = [new Vector3(...a).add(place), new Vector3(...b).add(place)] as const;
      const colour = new Color(armour ? armourColour : groupColour(group));
      (armour ? this.armour : this.capsules).put(...ends, radius, colour);
      this.outline.put(...ends, radius, colour);
    }
    this.boxes.position.copy(place);
    for (const box of rig?.boxes ?? []) this.boxes.put(boxMatrix(box), new Color(ghostColour));
    const top = new Vector3(0, rig?.height ?? 0, 0).add(place);
    this.stage.labels.set(rig ? [{ at: top, text: `${rig.name}, ${length(rig.height)}`, colour: ghostColour }] : []);
    this.stage.redraw();
  }
}

export function showLevel(page: LevelPage, tables: Tables): void {
  new LevelView(page, tables).open();
}
