import { readPayload } from "./data/payload";
import { showLevel } from "./level/page";
import { showMatch } from "./match/page";
import { showRig } from "./rig/page";
import { el } from "./ui/dom";

async function main(): Promise<void> {
  const { page, tables } = await readPayload(document.getElementById("data")?.textContent ?? "");
  if (page.kind === "match") showMatch(page, tables);
  else if (page.kind === "level") showLevel(page, tables);
  else showRig(page, tables);
}

main().catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  document.body.replaceChildren(el("p.notice", `This page cannot be shown: ${cause}`));
});
