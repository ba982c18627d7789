import type { Attack, Contact, MatchPage } from "../data/format";
import type { Tables } from "../data/table";
import { LevelView } from "../scene/level";
import { outcomeColours } from "../scene/palette";
import { Stage } from "../scene/stage";
import { button, el, header } from "../ui/dom";
import { type Binding, bindKeys, hints } from "../ui/keys";
import { SetSwitches, Switch } from "../ui/switches";
import { Timeline } from "../ui/timeline";
import { AttackList, outcomes } from "./attack_list";
import { Bodies } from "./bodies";
import { Cameras } from "./cameras";
import { explanation } from "./explanation";
import { boundsOf, Figures } from "./figure";
import { Address, type Link, parseLink } from "./link";
import { playersDialog } from "./players";
import { Traces } from "./traces";

/** Ties the parts of a recording's page together. The chosen attack and the time decide all that shows. */
class MatchView {
  private chosen: Attack | null = null;
  private readonly stage = new Stage();
  private readonly timeline = new Timeline(() => this.draw());
  private readonly ghosts = new Switch("ghost", "Where the server had the target (G)", true, () =>
    this.draw(),
  );
  /** Walls are see-through from outside, and solid from the shooter's eye, as they were for the shooter. */
  private readonly walls = this.wallSwitch(false);
  private readonly eyeWalls = this.wallSwitch(true);
  private readonly panel = el("div");
  private readonly side = el("aside.right.scrolls");
  private readonly address = new Address((link) => this.follow(link));
  /** What the address names, if this page has no such attack. */
  private absent = "";
  private readonly status = button("", "Go to the judged instant (J)", () => this.showJudged());
  private readonly sets: SetSwitches;
  private readonly level: LevelView;
  private readonly bodies: Bodies;
  private readonly traces: Traces;
  private readonly cameras: Cameras;
  private readonly attacks: AttackList;

  constructor(
    private readonly page: MatchPage,
    tables: Tables,
  ) {
    const figures = new Figures(page, tables);
    const inPlay = new Set(page.tracks.map(({ rig }) => rig));
    const rigs = page.rigs.filter((_, index) => inPlay.has(index));
    this.sets = new SetSwitches(rigs, () => this.draw());
    this.level = new LevelView(page.level, tables);
    this.bodies = new Bodies(figures, this.sets);
    this.traces = new Traces(page, tables);
    this.stage.scene.add(this.level, this.bodies, this.traces);

    const world = this.level.bounds.clone();
    for (const figure of figures.everyone((page.from + page.to) / 2)) world.union(boundsOf(figure));
    this.cameras = new Cameras(this.stage, figures, world, () => this.draw());
    this.stage.onPicture = (camera) => {
      const isEye = camera === this.cameras.eye;
      const { on: isSolid } = isEye ? this.eyeWalls : this.walls;
      this.level.setSolid(isSolid);
      this.bodies.setSolid(isSolid);
      this.bodies.dressFor(isEye);
      this.traces.visible = !(isEye && this.bodies.showsScreen);
    };
    this.attacks = new AttackList(
      page,
      (attack) => {
        this.choose(attack);
        this.showAddress(true);
      },
      () => this.refilter(),
      (id) => this.follow({ attack: id, filter: parseLink("").filter }, true),
    );
  }

  open(): void {
    const { page, stage } = this;
    const [step, ...listKeys] = this.attacks.bindings();
    const [play, ...timeKeys] = this.timeline.bindings(page.tick);
    const [eye, orbit] = this.cameras.bindings();
    const main = [step, play, eye];
    this.status.classList.add("status");
    stage.labels.cover = this.sets.panel(page.groups, [this.ghosts, this.walls, this.eyeWalls]);
    stage.element.append(stage.labels.cover, this.status, hints(main));
    const help = bindKeys([
      ...main,
      ...listKeys,
      ...timeKeys,
      orbit,
      ...stage.bindings(),
      ...this.bindings(),
    ]);
    const span = `${page.from.toFixed(1)} to ${page.to.toFixed(1)} s`;
    this.side.tabIndex = 0;
    this.side.setAttribute("aria-label", "Explanation");
    this.side.append(...page.notes.map((note) => el("p.note", note)), this.panel);
    document.body.replaceChildren(
      header(page.game, `${page.file} · ${span}`, this.cameras.element, playersDialog(page), help),
      this.attacks.element,
      stage.element,
      this.side,
      this.timeline.element,
    );

    this.timeline.setSpan(page.from, page.to);
    this.follow(parseLink(location.hash));
  }

  private wallSwitch(on: boolean): Switch {
    return new Switch("solid walls", "Hide what is behind walls (X)", on, () => this.draw());
  }

  private get isInEye(): boolean {
    return this.stage.camera === this.cameras.eye;
  }

  private bindings(): Binding[] {
    const flipWalls = () => (this.isInEye ? this.eyeWalls : this.walls).flip();
    const blur = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();
    return [
      { help: "Go to the judged instant", keys: { j: () => this.showJudged() } },
      { help: "Scroll the explanation with the keys; stop", keys: { i: () => this.side.focus(), Escape: blur } },
      { help: "Ghost, solid walls", keys: { g: this.ghosts.flip, x: flipWalls } },
      this.sets.binding(),
    ];
  }

  private follow({ attack: name, filter }: Link, isStep = false): void {
    this.attacks.setFilter(filter);
    this.markTimeline();
    const named = this.page.attacks.find(({ id, index }) => id === name || `${index}` === name);
    if (name === "") this.choose(this.opening());
    else this.choose(named ?? null, named ? "" : name);
    this.showAddress(isStep);
  }

  /** The attack that the command named, or else the first hit: a shot's, if one has any. */
  private opening(): Attack | null {
    const { shown } = this.attacks;
    const hits = shown.filter(({ outcome }) => outcome === "hit");
    const named = shown.find(({ index }) => index === this.page.opening);
    return named ?? hits.find(({ rays }) => rays.length === 1) ?? hits[0] ?? shown[0] ?? null;
  }

  private showAddress(isStep: boolean): void {
    const { chosen } = this;
    const isShared = this.page.attacks.some((other) => other !== chosen && other.id === chosen?.id);
    const attack = !chosen ? this.absent : isShared ? `${chosen.index}` : chosen.id;
    this.address.show({ attack, filter: this.attacks.filter }, isStep);
  }

  private choose(attack: Attack | null, absent = ""): void {
    this.chosen = attack;
    this.absent = absent;
    this.attacks.list.mark(attack);
    const seek = (time: number, contact?: Contact) => {
      if (contact) this.cameras.visit(contact);
      this.timeline.show(time);
    };
    this.panel.replaceChildren(attack ? explanation(this.page, attack, seek) : el("p.note.empty", this.whyNone()));
    this.side.scrollTop = 0;
    this.cameras.follow(attack);
    this.showJudged();
  }

  private whyNone(): string {
    const { attacks, from, to } = this.page;
    if (this.absent !== "") {
      return (
        `Attack ${this.absent} is not in this page, which covers ${from.toFixed(1)} to ${to.toFixed(1)} s. ` +
        "If the recording has it, “hantei view” with “--attack” and that id makes a page for it."
      );
    }
    return attacks.length === 0 ? "Nobody attacked in this part of the recording." : "No attack passes these filters.";
  }

  private showJudged(): void {
    this.timeline.show(this.chosen?.decided ?? this.page.from);
  }

  private refilter(): void {
    const { shown } = this.attacks;
    this.markTimeline();
    const next = shown.find(({ arrival }) => arrival >= (this.chosen?.arrival ?? 0)) ?? shown.at(-1);
    if (shown.some((attack) => attack === this.chosen)) this.draw();
    else this.choose(next ?? null);
    this.showAddress(true);
  }

  private markTimeline(): void {
    const marks = this.attacks.shown.map(({ used, outcome }) => ({
      time: used,
      colour: outcomeColours[outcome],
      lane: Math.max(outcomes.indexOf(outcome), 0),
    }));
    this.timeline.setMarks(marks);
  }

  private draw(): void {
    const { chosen, timeline } = this;
    const { time } = timeline;
    const judged =
      chosen !== null && (time === chosen.decided || chosen.subjects.some((s) => s.time === time));
    const instant = chosen?.outcome === "refused" ? "The instant it asked for" : "The judged instant";
    this.status.hidden = !chosen;
    this.status.textContent = judged ? instant : "Back to the judged instant";
    this.status.disabled = judged;
    this.stage.element.classList.toggle("judged", judged);
    this.walls.element.hidden = this.isInEye;
    this.eyeWalls.element.hidden = !this.isInEye;
    const labels = [
      ...this.bodies.draw(time, chosen, this.ghosts.on),
      ...this.traces.draw(time, chosen, judged ? [] : this.attacks.shown),
    ];
    const isOnScreen = this.isInEye && this.bodies.showsScreen;
    this.stage.labels.set(isOnScreen ? this.bodies.screenLabels : labels);
    this.stage.redraw();
  }
}

export function showMatch(page: MatchPage, tables: Tables): void {
  new MatchView(page, tables).open();
}
