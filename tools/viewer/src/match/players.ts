import type { MatchPage, PlayerReport } from "../data/format";
import { button, el } from "../ui/dom";

function cells(values: string[]): HTMLElement[] {
  return values.map((value) => el(value === "0" ? "td.zero" : "td", value));
}

/** A player's totals, which open to its periods and the causes of its clamps and refusals. */
function rowsOf({ total: [name = "", ...counts], periods, notes }: PlayerReport): HTMLElement {
  const details = periods.map((period) => el("tr.period", ...cells(period)));
  for (const note of notes) {
    const cell = el("td", note);
    cell.colSpan = counts.length + 1;
    details.push(el("tr.period.causes", cell));
  }
  const show = (isOpen: boolean) => {
    opener.setAttribute("aria-expanded", String(isOpen));
    for (const row of details) row.hidden = !isOpen;
  };
  const opener = button(name, "Show it over time", () => show(opener.getAttribute("aria-expanded") !== "true"));
  show(false);
  return el("tbody", el("tr", el("td", opener), ...cells(counts)), ...details);
}

/** The button that opens the summary of each player, and its dialog. */
export function playersDialog({ playerColumns, players }: MatchPage): HTMLElement {
  const dialog = el(
    "dialog.players",
    el("h2", "Players, by their attacks in this page"),
    el("table", el("thead", el("tr", ...playerColumns.map((name) => el("th", name)))), ...players.map(rowsOf)),
    el(
      "p",
      "A bad link shows as clamps and refusals that come and go with ping and loss. " +
        "Refusals or disputed claims at a steady ping with no loss are not the link’s doing.",
    ),
    button("Close", "Close (Escape)", () => dialog.close()),
  );
  return el("div", button("Players", "Each player’s ping, loss, clamps and refusals", () => dialog.showModal()), dialog);
}
