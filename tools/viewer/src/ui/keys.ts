import { button, el } from "./dom";

/** One line of the help, and what its keys do. */
export interface Binding {
  help: string;
  /** By `KeyboardEvent.key`, with letters in lower case. */
  keys: Record<string, (event: KeyboardEvent) => void>;
}

const caps: Record<string, string> = {
  " ": "Space",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

function keyCaps({ keys }: Binding): HTMLElement[] {
  return Object.keys(keys).map((key) => el("kbd", caps[key] ?? (key.length > 1 ? key : key.toUpperCase())));
}

const scrollKeys = new Set(["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End", " "]);

/** Whether the control that has the focus uses this key itself. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (target instanceof HTMLSelectElement || target instanceof HTMLInputElement) return key !== "Escape";
  if (document.querySelector("dialog[open]")) return key !== "?";
  if (target instanceof Element && target.closest(".scrolls") && scrollKeys.has(key)) return true;
  return target instanceof HTMLButtonElement && (key === " " || key === "Enter");
}

/** Listens for the keys, and returns the button that lists them all. */
export function bindKeys(bindings: Binding[]): HTMLElement {
  const dialog = el("dialog");
  const toggle = () => (dialog.open ? dialog.close() : dialog.showModal());
  const all: Binding[] = [...bindings, { help: "This help", keys: { "?": toggle } }];
  dialog.append(
    el("h2", "Keys"),
    el("dl", ...all.flatMap((binding) => [el("dt", ...keyCaps(binding)), el("dd", binding.help)])),
    el("p", "Drag to orbit, right-drag to pan, scroll to zoom."),
  );
  dialog.addEventListener("click", toggle);

  const actions = new Map(all.flatMap(({ keys }) => Object.entries(keys)));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    const key = event.key.length > 1 ? event.key : event.key.toLowerCase();
    const act = actions.get(key === "=" ? "+" : key);
    if (!act) return;
    event.preventDefault();
    act(event);
  });

  // A control that was used with the mouse gives the keys back to the page.
  let byMouse = false;
  addEventListener("pointerdown", () => (byMouse = true));
  addEventListener("keydown", () => (byMouse = false));
  const release = (kind: string) => () => {
    const focused = document.activeElement;
    if (byMouse && focused instanceof HTMLElement && focused.matches(kind)) focused.blur();
  };
  addEventListener("click", release("button"));
  addEventListener("change", release("select"));

  return el("div", button([el("kbd", "?"), " Keys"], "Every key", toggle), dialog);
}

/** A strip that keeps the main keys in sight. */
export function hints(bindings: Binding[]): HTMLElement {
  return el("div.hints", ...bindings.map((binding) => el("span", ...keyCaps(binding), binding.help)));
}
