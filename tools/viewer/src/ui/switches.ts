import type { Rig } from "../data/format";
import { armourColour, groupColour } from "../scene/palette";
import { accented, button, el, setPressed } from "./dom";
import type { Binding } from "./keys";

export class Switch {
  readonly element: HTMLButtonElement;

  constructor(
    label: string,
    hint: string,
    public on: boolean,
    private readonly changed: () => void,
  ) {
    this.element = button(label, hint, this.flip);
    this.element.classList.add("switch");
    setPressed(this.element, on);
  }

  readonly flip = (): void => {
    this.on = !this.on;
    setPressed(this.element, this.on);
    this.changed();
  };
}

/** One switch for each name of a capsule set. At first, each rig shows its first set, and those with armour. */
export class SetSwitches {
  private readonly switches = new Map<string, Switch>();
  private readonly hasArmour: boolean;

  constructor(rigs: Rig[], changed: () => void) {
    this.hasArmour = rigs.some(({ capsules }) => capsules.some(({ material }) => material !== null));
    const first = new Set(rigs.map((rig) => rig.capsules[0]?.set));
    for (const { material, set } of rigs.flatMap((rig) => rig.capsules)) if (material !== null) first.add(set);
    for (const name of new Set(rigs.flatMap((rig) => rig.capsules.map(({ set }) => set)))) {
      this.switches.set(name, new Switch(name, "Show this capsule set", first.has(name), changed));
    }
  }

  shows(set: string): boolean {
    return this.switches.get(set)?.on ?? false;
  }

  /** The set switches, any others, and the key to the colours. */
  panel(groups: string[], others: Switch[]): HTMLElement {
    const elements = (switches: Switch[]) => switches.map(({ element }) => element);
    const key = groups.map((name, group) => accented(el("span.swatch", name), groupColour(group)));
    if (this.hasArmour) key.push(accented(el("span.swatch.armour", "armour"), armourColour));
    return el(
      "div.legend",
      el("div.sets", el("h2", "Sets"), ...elements([...this.switches.values()])),
      el("div", el("h2", "Show"), ...elements(others)),
      el("div.groups", el("h2", "Groups"), ...key),
    );
  }

  binding(): Binding {
    const keys = [...this.switches.values()].slice(0, 9).map(({ flip }, i) => [`${i + 1}`, flip] as const);
    return { help: "Switch a capsule set", keys: Object.fromEntries(keys) };
  }
}
