import type { Attack, MatchPage, Outcome } from "../data/format";
import { outcomeColours, outcomeSigns } from "../scene/palette";
import { accented, button, el, field, select, setPressed } from "../ui/dom";
import type { Binding } from "../ui/keys";
import { List } from "../ui/list";
import { counted } from "../ui/units";
import { passing, timeTest } from "./filter";
import { type Filter, parseLink } from "./link";

export const outcomes: Outcome[] = ["hit", "miss", "blocked", "refused"];

/** The attacker's player without its number, or the body with which the host attacked. */
function shortName({ player, who, names, attacker }: Attack): string {
  return player === 0 ? (names[attacker] ?? who) : who.replace(/ \(player \d+\)$/, "");
}

/** The attacks, and the filters over them. */
export class AttackList {
  readonly element: HTMLElement;
  readonly list: List<Attack>;
  /** Those that pass the filters. */
  shown: Attack[] = [];
  filter = parseLink("").filter;

  private readonly controls = new Map<keyof Filter, HTMLSelectElement | HTMLInputElement>();
  private readonly finder: HTMLInputElement;
  private readonly chips = new Map<Outcome, { element: HTMLElement; count: HTMLElement }>();
  private readonly total = el("p.total");

  constructor(
    private readonly page: MatchPage,
    choose: (attack: Attack) => void,
    private readonly filtered: () => void,
    find: (id: string) => void,
  ) {
    this.list = new List("Attacks", (attack) => this.row(attack), choose);
    for (const outcome of outcomes) {
      const count = el("b");
      const element = button([count, outcome], `Only ${outcome}`, () => this.keepOnly(outcome));
      this.chips.set(outcome, { element: accented(element, outcomeColours[outcome]), count });
    }
    const { attacks, weapons } = page;
    const time = field("Near time", "Seconds of the match, or HH:MM or HH:MM:SS in UTC", (value) =>
      this.set("time", value),
    );
    this.controls.set("time", time);
    this.finder = field("Attack id", "PLAYER:NUMBER, or N for the recording’s Nth attack (/)", (id) => {
      this.finder.value = "";
      this.finder.blur();
      if (id !== "") find(id);
    });
    const players = new Map(attacks.map(({ player, who }) => [`${player}`, who]));
    this.element = el(
      "aside.left",
      el("div.chips", ...[...this.chips.values()].map(({ element }) => element)),
      el(
        "div.menus",
        this.menu("player", "Attacker", [...players.keys()], (player) => players.get(player) ?? player),
        this.menu("victim", "Victim", attacks.flatMap(({ victims }) => victims)),
        this.menu("weapon", "Weapon", attacks.map(({ weapon }) => weapons[weapon] ?? "")),
        this.menu("mark", "Mark", attacks.flatMap(({ marks }) => marks)),
        time,
        this.finder,
      ),
      this.total,
      this.list.element,
    );
  }

  bindings(): [step: Binding, ...others: Binding[]] {
    const step = (rows: number) => () => this.list.step(rows);
    const only = outcomes.map((outcome) => [outcome.charAt(0), () => this.keepOnly(outcome)] as const);
    return [
      { help: "Attack", keys: { ArrowUp: step(-1), ArrowDown: step(1) } },
      { help: "Ten attacks back, on", keys: { PageUp: step(-10), PageDown: step(10) } },
      { help: "Only hits, misses, blocked, refused", keys: Object.fromEntries(only) },
      { help: "Find an attack by its id", keys: { "/": () => this.finder.focus() } },
    ];
  }

  /** Shows this filter in the controls, and applies it. */
  setFilter(filter: Filter): void {
    this.filter = filter;
    for (const [key, control] of this.controls) {
      control.value = filter[key];
      // A link can name a player or a weapon that no attack in this page has.
      if (control instanceof HTMLSelectElement && control.selectedIndex < 0)
        control.add(new Option(filter[key], filter[key], false, true));
    }
    const pool = passing(this.page, filter);
    for (const [outcome, { element, count }] of this.chips) {
      count.textContent = `${pool.filter((attack) => attack.outcome === outcome).length}`;
      setPressed(element, outcome === filter.outcome);
    }
    this.shown = pool.filter(({ outcome }) => filter.outcome === "" || filter.outcome === outcome);
    this.total.textContent = this.tally();
    this.list.setItems(this.shown);
  }

  private tally(): string {
    const { attacks } = this.page;
    const { time } = this.filter;
    if (time !== "" && !timeTest(time)) return "A time is seconds, or HH:MM or HH:MM:SS in UTC.";
    if (time.includes(":") && attacks.every(({ unix }) => unix === null))
      return "This recording has no date. Give seconds of the match.";
    return (this.shown.length === attacks.length ? "" : `${this.shown.length} of `) + counted(attacks.length, "attack");
  }

  private menu(key: keyof Filter, all: string, values: string[], name = (value: string) => value): HTMLElement {
    const options = [...new Set(values)].map((value): [string, string] => [value, name(value)]);
    options.sort(([, a], [, b]) => a.localeCompare(b, "en", { numeric: true }));
    const menu = select(key, [["", all], ...options], (value) => this.set(key, value));
    this.controls.set(key, menu);
    return menu;
  }

  private keepOnly(outcome: Outcome): void {
    this.set("outcome", this.filter.outcome === outcome ? "" : outcome);
  }

  private set(key: keyof Filter, value: string): void {
    this.setFilter({ ...this.filter, [key]: value });
    this.filtered();
  }

  private row(attack: Attack): HTMLElement {
    const row = el(
      "div",
      el("span.sign", outcomeSigns[attack.outcome]),
      el("span.title", `${shortName(attack)} · ${this.page.weapons[attack.weapon] ?? ""}`),
      el("span.when", `${attack.arrival.toFixed(2)} s`),
      el("span.summary", el("b", attack.outcome), ` ${attack.summary}`),
    );
    return accented(row, outcomeColours[attack.outcome]);
  }
}
