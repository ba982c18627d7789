import { MathUtils } from "three";
import type { Attack, Contact, MatchPage } from "../data/format";
import { ghostColour, outcomeColours, outcomeSigns } from "../scene/palette";
import { accented, button, type Child, el } from "../ui/dom";
import { duration, length } from "../ui/units";

/** Goes to a time, and with a contact to its place too. */
type Seek = (time: number, contact?: Contact) => void;

const maxListedContacts = 200;

const meanings: Record<string, string | undefined> = {
  clamped: "The server could not go by exactly what the attacker saw",
  inexact: "The attacker’s game could not be sure what the server would rule",
  disputed: "The attacker’s game claimed another result",
  withheld: "The server had not sent the target to the attacker’s game",
  "late cover": "The victim reached cover just after the hit",
  "late dodge": "The victim dodged just after the hit",
};

function badge(mark: string): HTMLElement {
  return Object.assign(el("span.mark", mark), { title: meanings[mark] ?? "" });
}

/** The short answer to a complaint, such as "Cover: too late.", stands out from its evidence. */
function victimLine(line: string): HTMLElement {
  const [answer = ""] = /^(?:Cover|Dodge|Block): [^.]*\./.exec(line) ?? [];
  return el("p", answer !== "" && el("b", answer), line.slice(answer.length));
}

/** The attack's moments along one line. Each is a way to go to that time. */
function moments(attack: Attack, seek: Seek): HTMLElement {
  const all: [name: string, time: number, colour: string][] = [
    ["Seen", attack.asked, "#ffffff"],
    ["Judged", attack.used, outcomeColours[attack.outcome]],
    ["Arrived", attack.arrival, ghostColour],
  ];
  const shown = all.filter(([name]) => name !== "Judged" || (attack.outcome !== "refused" && attack.used !== attack.asked));
  const times = shown.map(([, time]) => time);
  const ruler = el("div.ruler");
  const buttons = shown.map(([name, time, colour]) => {
    const dot = accented(el("i"), colour);
    dot.style.left = `${100 * MathUtils.inverseLerp(Math.min(...times), Math.max(...times), time)}%`;
    ruler.append(dot);
    const since = `${time < attack.asked ? "" : "+"}${duration(time - attack.asked)}`;
    const label = [el("b", name), name === "Seen" ? `${time.toFixed(3)} s` : since];
    return accented(
      button(label, "Go to this time", () => seek(time)),
      colour,
    );
  });
  return el("section", el("h2", "Time"), ruler, el("div.moments", ...buttons));
}

function contactRow(contact: Contact, attack: Attack, seek: Seek): HTMLElement {
  const place = attack.sweep ? `+${duration(contact.time - attack.used)}` : length(contact.distance);
  const amount = `${Number(Math.abs(contact.damage).toFixed(1))} ${contact.damage < 0 ? "heal" : "dmg"}`;
  const damage = contact.counts || contact.damage !== 0 ? amount : "";
  const cells = [el("b", contact.kind), el("span", contact.what), el("span", place), el("span", damage)];
  if (contact.effect) cells.push(el("span.effect", contact.effect));
  const row = button(cells, contact.what, () => seek(contact.time, contact));
  row.classList.toggle("counts", contact.counts);
  return row;
}

function contacts(attack: Attack, seek: Seek): Child {
  if (attack.contacts.length === 0) return null;
  // Those that count come first among pellets, and among more than fit. Other contacts stay in order of time.
  const isRanked = attack.rays.length > 1 || attack.contacts.length > maxListedContacts;
  const byWeight = (a: Contact, b: Contact) => (isRanked ? Number(b.counts) - Number(a.counts) : 0);
  const listed = [...attack.contacts].sort(byWeight).slice(0, maxListedContacts);
  const rest = attack.contacts.length - listed.length;
  return el(
    "section",
    el("h2", "Contacts"),
    el("div.contacts", ...listed.map((contact) => contactRow(contact, attack, seek))),
    rest > 0 && el("p", `and ${rest} more contacts`),
  );
}

/** What happened to one attack, in the words that `hantei explain` uses. */
export function explanation(page: MatchPage, attack: Attack, seek: Seek): HTMLElement {
  const element = el(
    "article",
    el(
      "div.verdict",
      el("span.outcome", `${outcomeSigns[attack.outcome]} ${attack.outcome}`),
      ...attack.marks.map(badge),
      el("code", attack.id),
    ),
    el("p.answer", attack.answer),
    el("p.who", `${attack.who} · ${page.weapons[attack.weapon] ?? ""}`),
    attack.forVictim.length > 0 &&
      el("section.victim", el("h2", "For the victim"), ...attack.forVictim.map(victimLine)),
    el("dl.facts", ...attack.facts.map(([name, value]) => el("div", el("dt", name), el("dd", value)))),
    moments(attack, seek),
    contacts(attack, seek),
    el("section.story", el("h2", "What happened"), ...attack.explanation.map((line) => el("p", line))),
  );
  return accented(element, outcomeColours[attack.outcome]);
}
