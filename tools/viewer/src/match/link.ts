/** What the address says after its `#`, as in `#3:17&victim=4&outcome=hit`. An empty value is not set. */
export interface Link {
  /** An attack's id, or its place in the recording. */
  attack: string;
  filter: Filter;
}

export const filterKeys = ["outcome", "player", "victim", "weapon", "mark", "time"] as const;
export type Filter = Record<(typeof filterKeys)[number], string>;

export function parseLink(hash: string): Link {
  const fields = new URLSearchParams(hash.replace(/^#/, ""));
  const [first = ""] = fields.keys();
  const filter = Object.fromEntries(filterKeys.map((key) => [key, fields.get(key) ?? ""])) as Filter;
  return { attack: filterKeys.some((key) => key === first) ? "" : first, filter };
}

export function formatLink({ attack, filter }: Link): string {
  const escape = (text: string) => encodeURIComponent(text).replaceAll("%3A", ":");
  const fields = filterKeys.filter((key) => filter[key] !== "").map((key) => `${key}=${escape(filter[key])}`);
  return `#${[escape(attack), ...fields].filter((field) => field !== "").join("&")}`;
}

/** Keeps the address and the page in step, in both directions. */
export class Address {
  private shown = "";

  constructor(follow: (link: Link) => void) {
    addEventListener("hashchange", () => {
      if (location.hash !== this.shown) follow(parseLink(location.hash));
    });
  }

  /** With `isStep`, Back returns to the address before. */
  show(link: Link, isStep: boolean): void {
    const hash = formatLink(link);
    if (hash !== (location.hash || "#")) {
      if (isStep) location.assign(hash);
      else location.replace(hash);
    }
    this.shown = location.hash;
  }
}
