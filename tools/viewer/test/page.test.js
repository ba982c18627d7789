import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { change, countOf, effectOf, launch, open, picture } from "./browser.js";
import {
  folder,
  hostile,
  hostileFile,
  recordMatch,
  recordSiege,
  run,
  writeArmouredRig,
  writeLevel,
  writeRig,
} from "./fixtures.js";

const chosenSummary = ".row[aria-selected=true] .summary";
const colours = { hit: 0x2fe68a, miss: 0xffc933, refused: 0xe055ff };

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let troubles;

/** @param {string} selector */
const texts = (selector) => page.locator(selector).allTextContents();
/** @param {string} selector */
const text = async (selector) => (await texts(selector)).join("\n");

async function assertUntroubled() {
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(troubles, []);
}

describe("hantei view", () => {
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());

  describe("on a recording", () => {
    let recording = "";

    /**
     * Chooses an attack with the mouse, and checks the words against `hantei explain` and the picture for the
     * colour of this outcome alone.
     * @param {keyof typeof colours} outcome
     */
    async function choose(outcome) {
      await page.getByTitle(`Only ${outcome}`).dispatchEvent("click");
      assert.deepEqual(new Set(await texts(".row .summary b")), new Set([outcome]));
      await page.getByRole("option").filter({ hasText: outcome }).nth(1).click();
      assert.match(await text(".outcome"), new RegExp(`${outcome}$`));

      const explained = run("hantei", "explain", recording, "--attack", await text(".verdict code"));
      assert.equal(await text(".answer"), explained.split("\n")[0]);
      assert.match(explained, new RegExp(`Verdict: ${outcome === "miss" ? "(miss|blocked)" : outcome}`));
      const story = await texts(".story p");
      assert.ok(story.length >= 3);
      for (const line of story) assert.ok(explained.includes(line), line);

      const pixels = await picture(page);
      for (const [name, colour] of Object.entries(colours)) {
        const count = countOf(pixels, colour);
        assert.ok(name === outcome ? count > 40 : count === 0, `${count} pixels in the colour of ${name}`);
      }
      return explained;
    }

    before(async () => {
      recording = recordMatch();
      run("hantei", "view", recording, "-o", "match.html");
      ({ page, troubles } = await open(browser, "match.html"));
      assert.deepEqual(troubles, []);
    });
    after(() => page.close());

    it("shows a refusal with its rule, and no contact", async () => {
      const reason = /Verdict: refused: (\w+)/.exec(await choose("refused"))?.[1];
      assert.equal(await text(chosenSummary), `refused ${reason?.replaceAll("_", " ") ?? ""}`);
      assert.deepEqual(await texts(".contacts button"), []);
    });

    it("shows a miss with the gap to the nearest capsule", async () => {
      const millimetres = Number(/a miss by ([\d.]+) mm/.exec(await choose("miss"))?.[1]);
      const [, size, unit] = /([\d.]+) (mm|m) from a hit/.exec(await text(".label")) ?? [];
      assert.ok(Math.abs(Number(size) * (unit === "m" ? 1000 : 1) - millimetres) <= (unit === "m" ? 6 : 1));
    });

    it("shows a hit with its victim as seen, and as a ghost", async () => {
      const explained = await choose("hit");
      const body = /Verdict: hit: body (\d+)/.exec(explained)?.[1] ?? "";
      const victim = new RegExp(`(\\S+) \\(player ${body}\\)`).exec(explained)?.[1] ?? "?";
      assert.ok((await text(".contacts .counts")).includes(`${victim},`));
      assert.match(await text(".label"), new RegExp(`${victim} as (seen and )?judged\n${victim} when the shot arrived`));
      assert.ok((await effectOf(page, "g")).pixels > 500);
      assert.ok((await effectOf(page, "1")).pixels > 2000);
    });

    it("puts the contact under the shooter's crosshair", async () => {
      await page.keyboard.press("e");
      const pixels = await picture(page);
      const { x: right = 0, y: bottom = 0 } = pixels.at(-1) ?? {};
      const middle = pixels.filter(({ x, y }) => Math.hypot(x - right / 2, y - bottom / 2) < 1);
      assert.equal(countOf(middle, 0xffffff), middle.length);
      await page.keyboard.press("e");
    });

    it("scrubs and plays, and comes back to the judged instant", async () => {
      const judged = { clock: await text("output"), picture: await picture(page) };
      await page.getByRole("slider").click();
      assert.notEqual(await text("output"), judged.clock);
      assert.ok(change(judged.picture, await picture(page)).pixels > 1000);

      await page.keyboard.press("Home");
      const start = await text("output");
      await page.keyboard.press("Space");
      await page.locator("output").filter({ hasNotText: start }).waitFor();
      await page.keyboard.press("j");
      assert.equal(await text("output"), judged.clock);
      assert.equal(change(judged.picture, await picture(page)).pixels, 0);
    });

    it("filters by player, steps by key, and lists the keys", async () => {
      await page.keyboard.press("h");
      await page.getByRole("combobox", { name: "player" }).selectOption({ index: 2 });
      const players = new Set((await texts(".row .title")).map((title) => title.split(" · ")[0]));
      assert.equal(players.size, 1);

      const [player, number] = (await text(".verdict code")).split(":");
      assert.ok((await text(".who")).startsWith(`${[...players].join()} (player ${player ?? ""})`));
      await page.keyboard.press("ArrowDown");
      assert.equal(await text(".verdict code"), `${player ?? ""}:${Number(number) + 1}`);

      await page.keyboard.press("?");
      assert.ok(await page.getByRole("dialog").getByText("Go to the judged instant").isVisible());
    });

    it("keeps names as text, and asks for nothing over the network", async () => {
      assert.equal(await text("h1"), hostile);
      assert.ok((await text(".detail")).startsWith(hostileFile));
      assert.ok((await text(".who")).endsWith(`${hostile} gun`));
      assert.ok((await texts(".switch")).includes(`${hostile} set`));
      await page.keyboard.press("?");
      await page.getByRole("combobox", { name: "player" }).selectOption("");
      await page.keyboard.press("h");
      await page
        .getByRole("option")
        .filter({ hasText: /hit \S+, <\/script>/ })
        .first()
        .dispatchEvent("click");
      assert.ok((await text(".contacts")).includes(hostile));
      await assertUntroubled();
    });

    it("says what is wrong with a window, an attack or a file", () => {
      const view = (/** @type {string} */ words) => () =>
        run("hantei", "view", recording, ...words.split(" "));
      assert.throws(view("--from 9999999"), /ends at .* --from must be less/);
      assert.throws(view("--from 3 --to 2"), /--to must be later/);
      assert.throws(view("--from soon"), /must be seconds/);
      assert.throws(view("--attack 99:1"), /99:1/);
      assert.throws(view("--model post.gltf"), /goes with a rig/);
      assert.throws(() => run("hantei", "view", "match.html", "-o", "other.html"), /hantei: .*match\.html/);
    });
  });

  describe("on a recording with parts and props", () => {
    /** @param {number} number */
    async function choose(number) {
      await page.keyboard.press("/");
      await page.keyboard.type(`0:${number}\n`);
      assert.equal(await text(".verdict code"), `0:${number}`);
    }

    /**
     * What changes in the picture in each tick after the judged instant.
     * @param {number} ticks
     */
    async function changesOver(ticks) {
      const changes = [];
      await page.keyboard.press("ArrowRight");
      for (let before = await picture(page); changes.length < ticks; ) {
        await page.keyboard.press("ArrowRight");
        const next = await picture(page);
        changes.push(change(before, next).pixels);
        before = next;
      }
      return changes;
    }

    before(async () => {
      recordSiege("siege.hrec", 0);
      run("hantei", "view", "siege.hrec");
      ({ page, troubles } = await open(browser, "siege.html"));
    });
    after(() => page.close());

    it("names the part, what it took, and that it broke", async () => {
      await choose(2);
      const cells = await texts(".contacts span");
      assert.deepEqual(cells, ["body 2, helmet (kevlar)", "9.88 m", "25 dmg", "helmet broke"]);
      assert.equal(await text(chosenSummary), "blocked by body 2, helmet (kevlar)");
      await choose(4);
      assert.ok((await texts(".label")).includes("head is off"));
      assert.match(await text(".story"), /had been off since 1\.910 s/);
    });

    // Each attack saw the world three ticks before the game showed what it did.
    for (const [what, number] of Object.entries({ helmet: 2, head: 3, lid: 5, crate: 7 })) {
      it(`stops drawing the ${what} at its own tick`, async () => {
        await choose(number);
        const changes = await changesOver(3);
        assert.deepEqual(changes.map((pixels) => pixels > 100), [false, true, false], changes.join());
      });
    }

    it("turns a box with its bone", async () => {
      // From the shooter's eye, which is 3.5 degrees aside, the shield is as wide as its turn of 40 allows.
      await choose(8);
      await page.keyboard.press("e");
      await page.keyboard.press("g");
      const blue = (await picture(page)).filter(({ colour }) => (colour & 255) - ((colour >> 8) & 255) > 35);
      const span = (/** @type {"x" | "y"} */ axis) =>
        Math.max(...blue.map((pixel) => pixel[axis])) - Math.min(...blue.map((pixel) => pixel[axis]));
      const turn = (36.5 * Math.PI) / 180;
      const expected = (0.6 * Math.cos(turn) + 0.04 * Math.sin(turn)) / 0.8;
      assert.ok(Math.abs(span("x") / span("y") - expected) < 0.04, `${span("x")} by ${span("y")}`);
      await assertUntroubled();
    });

    it("stores an idle prop once", () => {
      recordSiege("crowded.hrec", 2000);
      run("hantei", "view", "crowded.hrec");
      const bytes = (/** @type {string} */ file) => statSync(join(folder, file)).size;
      const perProp = (bytes("crowded.html") - bytes("siege.html")) / 2000;
      assert.ok(perProp > 1 && perProp < 30, `${perProp}`);
    });
  });

  describe("on a level", () => {
    before(async () => {
      writeLevel();
      assert.match(run("hantei", "view", "yard.toml"), /Level: 8 x 3 x 8 m[^]*\(sky\): Sky/);
      ({ page, troubles } = await open(browser, "yard.html"));
      assert.deepEqual(troubles, []);
    });

    it("hides each material, and stands the rig where the floor is clicked", async () => {
      const start = await picture(page);
      await page.locator(".capsules button").first().click();
      assert.ok(change(start, await picture(page)).pixels > 1000);
      await page.locator(".capsules button").first().click();
      assert.equal(change(start, await picture(page)).pixels, 0);
      const { width = 0, height = 0 } = (await page.locator("canvas").boundingBox()) ?? {};
      await page.locator("canvas").dblclick({ position: { x: 0.62 * width, y: 0.65 * height } });
      assert.ok(change(start, await picture(page)).pixels > 500);
    });

    it("keeps the names of materials and nodes as text", async () => {
      assert.deepEqual(await texts(".capsules .swatch"), [hostile, "solid"]);
      assert.ok((await texts("aside p")).some((note) => note.includes(hostile)));
      await assertUntroubled();
    });
  });

  describe("on a rig", () => {
    before(async () => {
      writeRig();
      run("hantei", "view", "post.toml", "--model", "post.gltf");
      ({ page, troubles } = await open(browser, "post.html"));
      assert.deepEqual(troubles, []);
    });

    it("moves a capsule with the mesh that it covers, and switches each set", async () => {
      await page.keyboard.press("-");
      await page.keyboard.press("-");
      const start = { upper: await effectOf(page, "1"), lower: await effectOf(page, "2"), mesh: await effectOf(page, "m") };
      await page.keyboard.press("End");
      const end = { upper: await effectOf(page, "1"), mesh: await effectOf(page, "m") };
      assert.ok(start.upper.pixels > 500 && start.lower.pixels > 500 && start.mesh.pixels > 200);
      assert.ok(start.upper.y < start.lower.y);
      assert.ok(Math.abs(start.upper.x - start.mesh.x) < 5);
      // Half of the mesh moves, so its middle goes about half as far.
      const share = (end.mesh.x - start.mesh.x) / (end.upper.x - start.upper.x);
      assert.ok(end.upper.x - start.upper.x > 40 && share > 0.35 && share < 0.7, `${share}`);
    });

    it("keeps the names of clips and capsules as text", async () => {
      assert.deepEqual(await texts(".row .title"), ["rest pose", hostile]);
      assert.deepEqual(await texts(".capsules .swatch"), [hostile, "foot"]);
      await assertUntroubled();
    });

    it("shows armour, and moves a box with its bone", async () => {
      writeArmouredRig();
      run("hantei", "view", "armoured.toml", "--model", "post.gltf");
      ({ page, troubles } = await open(browser, "armoured.html"));
      assert.deepEqual(await texts(".capsules button:has(.armour) span"), ["greave", hostile, "300 mm"]);
      await page.keyboard.press("-");
      await page.keyboard.press("-");
      assert.ok((await effectOf(page, "3")).pixels > 500);
      const box = async () => {
        const before = await picture(page);
        await page.getByRole("button", { name: "sign" }).click();
        const picked = change(before, await picture(page));
        await page.getByRole("button", { name: "sign" }).click();
        return picked;
      };
      const start = await box();
      await page.keyboard.press("End");
      assert.ok((await box()).x - start.x > 40);
      await assertUntroubled();
    });
  });
});
