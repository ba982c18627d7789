type Tag = keyof HTMLElementTagNameMap;
export type Child = Node | string | false | null;

/** `el("span.label", "text")`. A string only ever becomes a text node. */
export function el<T extends Tag>(
  name: T | `${T}.${string}`,
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag as T);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function button(label: Child | Child[], hint: string, act: () => void): HTMLButtonElement {
  const element = el("button", ...[label].flat());
  element.title = hint;
  element.addEventListener("click", act);
  return element;
}

export function setPressed(element: HTMLElement, pressed: boolean): void {
  element.setAttribute("aria-pressed", String(pressed));
}

/** Options are pairs of value and text. */
export function select(
  name: string,
  options: [string, string][],
  choose: (value: string) => void,
): HTMLSelectElement {
  const element = el("select", ...options.map(([value, text]) => new Option(text, value)));
  element.setAttribute("aria-label", name);
  element.addEventListener("change", () => choose(element.value));
  return element;
}

/** A line of text, which counts on Enter or when it loses the focus. */
export function field(name: string, hint: string, enter: (value: string) => void): HTMLInputElement {
  const element = el("input");
  element.placeholder = name;
  element.title = hint;
  element.setAttribute("aria-label", name);
  element.addEventListener("change", () => enter(element.value.trim()));
  return element;
}

/** Gives the element and all within it an accent colour. */
export function accented<T extends HTMLElement>(element: T, colour: string): T {
  element.style.setProperty("--accent", colour);
  return element;
}

export function header(title: string, detail: string, ...tools: Child[]): HTMLElement {
  document.title = `${title} · Hantei`;
  return el("header", el("span.brand", "Hantei"), el("h1", title), el("span.detail", detail), ...tools);
}
