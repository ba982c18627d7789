import type { Attack, MatchPage } from "../data/format";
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
import { Traces } from "./traces";

/** Ties the parts of a recording's page together. The chosen attack and the time decide all that shows. */
class MatchView {
  private chosen: Attack | null = null;
  private readonly stage = new Stage();
  private readonly timeline = new Timeline(() => this.draw());
  private readonly ghosts = new Switch("ghost", "Where the server had the target (G)", true, () =>
    this.draw(),
  );
  private readonly walls = new Switch("solid walls", "Hide what is behind walls (X)", false, () =>
    this.draw(),
  );
  private readonly panel = el("div");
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
    this.cameras = new Cameras(this.stage, figures, world);
    this.stage.onPicture = (camera) => (this.bodies.attacker.visible = camera !== this.cameras.eye);
    this.attacks = new AttackList(
      page,
      (attack) => this.choose(attack),
      () => this.refilter(),
    );
  }

  open(): void {
    const { page, stage } = this;
    const [step, ...listKeys] = this.attacks.bindings();
    const [play, ...timeKeys] = this.timeline.bindings(page.tick);
    const [eye, orbit] = this.cameras.bindings();
    const main = [step, play, eye];
    this.status.classList.add("status");
    stage.element.append(this.sets.panel(page.groups, [this.ghosts, this.walls]), this.status, hints(main));
    const help = bindKeys([
      ...main,
      ...listKeys,
      ...timeKeys,
      orbit,
      ...stage.bindings(),
      ...this.bindings(),
    ]);
    const span = `${page.from.toFixed(1)} to ${page.to.toFixed(1)} s`;
    document.body.replaceChildren(
      header(page.game, `${page.file} · ${span}`, this.cameras.element, help),
      this.attacks.element,
      stage.element,
      el("aside.right", ...page.notes.map((note) => el("p.note", note)), this.panel),
      this.timeline.element,
    );

    this.timeline.setSpan(page.from, page.to);
    this.markTimeline();
    this.choose(this.opening());
    addEventListener("hashchange", () => this.choose(this.opening()));
  }

  private bindings(): Binding[] {
    return [
      { help: "Go to the judged instant", keys: { j: () => this.showJudged() } },
      { help: "Ghost, solid walls", keys: { g: this.ghosts.flip, x: this.walls.flip } },
      this.sets.binding(),
    ];
  }

  /** The attack that the address or the command named, or else the first hit: a shot's, if one has any. */
  private opening(): Attack | null {
    const { attacks, opening } = this.page;
    const named = (id: string) => attacks.find((attack) => attack.id === id);
    const hits = attacks.filter(({ outcome }) => outcome === "hit");
    const fallback = hits.find(({ rays }) => rays.length === 1) ?? hits[0] ?? attacks[0] ?? null;
    return named(location.hash.slice(1)) ?? named(opening) ?? fallback;
  }

  private choose(attack: Attack | null): void {
    this.chosen = attack;
    this.attacks.list.mark(attack);
    this.panel.replaceChildren(
      attack
        ? explanation(this.page, attack, (time) => this.timeline.show(time))
        : el("p.note", "Nobody attacked in this part of the recording."),
    );
    this.cameras.follow(attack);
    this.showJudged();
  }

  private showJudged(): void {
    this.timeline.show(this.chosen?.decided ?? this.page.from);
  }

  private refilter(): void {
    const { shown } = this.attacks;
    this.markTimeline();
    const next = shown.find(({ used }) => used >= (this.chosen?.used ?? 0)) ?? shown.at(-1);
    if (next && !shown.some((attack) => attack === this.chosen)) this.choose(next);
    else this.draw();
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
    this.level.setSolid(this.walls.on);
    this.stage.labels.set([
      ...this.bodies.draw(time, chosen, this.ghosts.on),
      ...this.traces.draw(time, chosen, judged ? [] : this.attacks.shown),
    ]);
    this.stage.redraw();
  }
}

export function showMatch(page: MatchPage, tables: Tables): void {
  new MatchView(page, tables).open();
}
