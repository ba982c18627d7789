import type { Outcome, Part } from "../data/format";

export const sky = "#11151c";
export const ghostColour = "#8fe3ff";
export const screenColour = "#ffb3e1";
export const unseenColour = "#a58bff";
export const deadColour = "#4a515c";
export const armourColour = "#c8d6ee";
export const boxColour = "#9fb0c8";

export const outcomeColours: Record<Outcome, string> = {
  hit: "#2fe68a",
  miss: "#ffc933",
  blocked: "#3d8bff",
  refused: "#e055ff",
  pending: "#c5ccd8",
};

/** So that colour is never the only sign. */
export const outcomeSigns: Record<Outcome, string> = {
  hit: "●",
  miss: "○",
  blocked: "■",
  refused: "✕",
  pending: "…",
};

// Muted, which leaves the strong colours to the outcomes.
const groupColours = ["#f08a76", "#e6d3b3", "#7cc0b8", "#8d9fd1", "#d39bbd", "#b0c27e", "#c49a6c", "#a9b2bd"];

export function groupColour(group: number): string {
  return groupColours[group % groupColours.length] ?? deadColour;
}

/** Of a capsule or a box. Armour has one colour whatever its group. */
export function partColour(part: Part, shape: "capsule" | "box"): string {
  if (shape === "capsule" && part.material !== null) return armourColour;
  return part.group === null ? boxColour : groupColour(part.group);
}
