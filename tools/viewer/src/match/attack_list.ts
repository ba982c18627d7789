import type { Attack, MatchPage, Outcome } from "../data/format";
import { outcomeColours, outcomeSigns } from "../scene/palette";
import { accented, button, el, select, setPressed } from "../ui/dom";
import type { Binding } from "../ui/keys";
import { List } from "../ui/list";
import { counted } from "../ui/units";
import { playerName } from "./names";

export const outcomes: Outcome[] = ["hit", "miss", "blocked", "refused"];

/** The attacks, and the filters over them. */
export class AttackList {
  readonly element: HTMLElement;
  readonly list: List<Attack>;
  /** Those that pass the filters. */
  shown: Attack[] = [];

  private readonly filter = { player: "", weapon: "", outcome: null as Outcome | null };
  private readonly chips = new Map<Outcome, { element: HTMLElement; count: HTMLElement }>();
  private readonly total = el("p.total");

  constructor(
    private readonly page: MatchPage,
    choose: (attack: Attack) => void,
    private readonly filtered: () => void,
  ) {
    this.list = new List("Attacks", (attack) => this.row(attack), choose);
    for (const outcome of outcomes) {
      const count = el("b");
      const element = button([count, outcome], `Only ${outcome}`, () => this.keepOnly(outcome));
      this.chips.set(outcome, { element: accented(element, outcomeColours[outcome]), count });
    }
    this.element = el(
      "aside.left",
      el("div.chips", ...[...this.chips.values()].map(({ element }) => element)),
      el(
        "div.menus",
        this.menu("player", playerName),
        this.menu("weapon", (weapon) => page.weapons[weapon] ?? ""),
      ),
      this.total,
      this.list.element,
    );
    this.apply();
  }

  bindings(): [step: Binding, ...others: Binding[]] {
    const step = (rows: number) => () => this.list.step(rows);
    const only = outcomes.map((outcome) => [outcome.charAt(0), () => this.keepOnly(outcome)] as const);
    return [
      { help: "Attack", keys: { ArrowUp: step(-1), ArrowDown: step(1) } },
      { help: "Ten attacks back, on", keys: { PageUp: step(-10), PageDown: step(10) } },
      { help: "Only hits, misses, blocked, refused", keys: Object.fromEntries(only) },
    ];
  }

  private menu(key: "player" | "weapon", name: (value: number) => string): HTMLElement {
    const values = [...new Set(this.page.attacks.map((attack) => attack[key]))].sort((a, b) => a - b);
    const options = values.map((value): [string, string] => [`${value}`, name(value)]);
    return select(key, [["", `All ${key}s`], ...options], (value) => {
      this.filter[key] = value;
      this.apply();
      this.filtered();
    });
  }

  private keepOnly(outcome: Outcome): void {
    this.filter.outcome = this.filter.outcome === outcome ? null : outcome;
    this.apply();
    this.filtered();
  }

  private apply(): void {
    const { filter, page } = this;
    const passes = (wanted: string, value: number) => wanted === "" || Number(wanted) === value;
    const pool = page.attacks.filter(
      (a) => passes(filter.player, a.player) && passes(filter.weapon, a.weapon),
    );
    for (const [outcome, { element, count }] of this.chips) {
      count.textContent = `${pool.filter((attack) => attack.outcome === outcome).length}`;
      setPressed(element, outcome === filter.outcome);
    }
    this.shown = pool.filter(({ outcome }) => outcome === (filter.outcome ?? outcome));
    const part = this.shown.length === page.attacks.length ? "" : `${this.shown.length} of `;
    this.total.textContent = part + counted(page.attacks.length, "attack");
    this.list.setItems(this.shown);
  }

  private row(attack: Attack): HTMLElement {
    const row = el(
      "div",
      el("span.sign", outcomeSigns[attack.outcome]),
      el("span.title", `${playerName(attack.player)} · ${this.page.weapons[attack.weapon] ?? ""}`),
      el("span.when", `${attack.used.toFixed(2)} s`),
      el("span.summary", el("b", attack.outcome), ` ${attack.summary}`),
    );
    return accented(row, outcomeColours[attack.outcome]);
  }
}
