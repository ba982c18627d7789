import { el } from "./dom";

/** style.css gives a row the same height. */
const rowPixels = 46;

/** A list to choose from. Only the rows in sight exist, so its length costs nothing. */
export class List<Item> {
  readonly element: HTMLElement;
  private readonly rows = el("div.rows");
  private items: Item[] = [];
  private chosen: Item | null = null;

  constructor(
    name: string,
    private readonly row: (item: Item) => HTMLElement,
    private readonly choose: (item: Item) => void,
  ) {
    this.element = el("div.list", this.rows);
    this.element.setAttribute("role", "listbox");
    this.element.setAttribute("aria-label", name);
    this.element.addEventListener("scroll", () => this.fill());
    new ResizeObserver(() => this.fill()).observe(this.element);
  }

  setItems(items: Item[]): void {
    this.items = items;
    this.rows.style.height = `${items.length * rowPixels}px`;
    this.mark(this.chosen);
  }

  /** Shows an item as the chosen one, and scrolls to it. */
  mark(item: Item | null): void {
    this.chosen = item;
    const top = Math.max(this.chosenIndex(), 0) * rowPixels;
    const { scrollTop, clientHeight } = this.element;
    if (top < scrollTop || top + rowPixels > scrollTop + clientHeight) {
      this.element.scrollTop = top - (clientHeight - rowPixels) / 2;
    }
    this.fill();
  }

  /** Chooses the item that lies this many rows on. */
  step(rows: number): void {
    const item = this.items[Math.min(Math.max(this.chosenIndex() + rows, 0), this.items.length - 1)];
    if (item !== undefined) this.choose(item);
  }

  private chosenIndex(): number {
    return this.chosen === null ? -1 : this.items.indexOf(this.chosen);
  }

  private fill(): void {
    const first = Math.floor(this.element.scrollTop / rowPixels);
    const inSight = this.items.slice(first, first + Math.ceil(this.element.clientHeight / rowPixels) + 1);
    const rows = inSight.map((item, i) => {
      const row = this.row(item);
      row.classList.add("row");
      row.style.top = `${(first + i) * rowPixels}px`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(item === this.chosen));
      row.addEventListener("click", () => this.choose(item));
      return row;
    });
    this.rows.replaceChildren(...rows);
  }
}
