// The page of `hantei view --move`, as a designer uses it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { countOf, effectOf, launch, open, picture } from "./browser.js";
import { folder, hostile, run, writeRig } from "./fixtures.js";

/** Of the first two hitboxes. */
const [red, yellow] = [0xff3d5a, 0xffc933];

/** @type {import("playwright-core").Browser} */
let browser;

/** The post's top slides 1 m along X in a second, with a blade on it early and a spike late. */
function writeGame() {
  writeRig();
  const rig = readFileSync(join(folder, "post.toml"), "utf8");
  writeFileSync(join(folder, "post.toml"), `${rig}\n[model]\nfile = "post.gltf"`);
  const top = 'bone = "top", from_m = [0, 0.5, 0.3], to_m = [0, 0.5, 1], radius_m = 0.1';
  const move = (/** @type {string} */ name, /** @type {string} */ root) => `
    [[weapons]]
    name = "${name}"
    kind = "melee"
    cooldown_ms = 1000
    clip = { rig = "post", name = "${hostile}"${root} }
    hitboxes = [
      { name = "${hostile}", ${top}, from_ms = 100, to_ms = 400 },
      { name = "spike", ${top}, from_ms = 700, to_ms = 900, damage = 7 },
    ]`;
  const game = `rigs = [{ file = "post.toml" }]${move("slide", "")}${move("lunge", ', root_bone = "top"')}`;
  writeFileSync(join(folder, "moves.toml"), game);
}

/**
 * @param {string} game
 * @param {string} move
 */
function view(game, move) {
  run("hantei", "view", game, "--move", move, "-o", `${move}.html`);
  return open(browser, `${move}.html`);
}

/**
 * Clicks the timeline, and gives the names of the hitboxes that are active there.
 * @param {import("playwright-core").Page} page
 * @param {number} share
 */
async function scrub(page, share) {
  const track = page.getByRole("slider");
  await track.click({ position: { x: share * ((await track.boundingBox())?.width ?? 0), y: 5 } });
  return page.locator(".hitbox [aria-pressed=true] .swatch").allTextContents();
}

/**
 * The picture's pixels that have the hue of the first hitbox, however they are shaded.
 * @param {import("playwright-core").Page} page
 */
async function blade(page) {
  const pixels = (await picture(page)).filter(({ colour }) => colour >> 16 > 200 && ((colour >> 8) & 255) < 90);
  return { pixels: pixels.length, x: pixels.reduce((sum, { x }) => sum + x, 0) / pixels.length };
}

describe("the page of a move", () => {
  before(async () => {
    writeGame();
    browser = await launch();
  });
  after(() => browser.close());

  it("draws a hitbox only in its window, where the clip has it, with root motion or without", async () => {
    const places = [];
    for (const move of ["slide", "lunge"]) {
      const { page, troubles } = await view("moves.toml", move);
      assert.ok((await effectOf(page, "t")).pixels > 200);
      assert.ok((await effectOf(page, "m")).pixels > 100);
      await page.keyboard.press("t");
      assert.deepEqual(await scrub(page, 0.55), []);
      assert.equal((await blade(page)).pixels, 0);
      assert.deepEqual(await scrub(page, 0.8), ["spike"]);
      assert.deepEqual(await scrub(page, 0.12), [hostile]);
      const early = await blade(page);
      await scrub(page, 0.38);
      const late = await blade(page);
      assert.ok(early.pixels > 100 && late.x > early.x + 10, JSON.stringify([early, late]));
      places.push(late.x);
      assert.deepEqual(troubles, []);
    }
    assert.ok(Math.abs((places[0] ?? 0) - (places[1] ?? 0)) < 2, places.join());
  });

  it("marks each window on the timeline, and goes to one that is clicked", async () => {
    const { page } = await view("moves.toml", "slide");
    await picture(page);
    const rows = await page.locator(".track canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
      const bytes = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      const view = new DataView(Uint8Array.from(bytes).buffer);
      return Array.from({ length: bytes.length / 4 }, (_, i) => ({
        x: (i % canvas.width) / canvas.width,
        y: 0,
        colour: view.getUint32(4 * i) >>> 8,
      }));
    });
    const span = (/** @type {number} */ colour) => {
      const shares = rows.filter((pixel) => countOf([pixel], colour) > 0).map(({ x }) => x);
      return [Math.min(...shares), Math.max(...shares)].map((share) => Math.round(share * 50) * 20);
    };
    assert.deepEqual([span(red), span(yellow)], [[100, 400], [700, 900]]);
    await page.getByRole("button", { name: "spike 700 to 900 ms" }).click();
    assert.equal(await page.locator("output").textContent(), "0.700 s");
  });

  it("plays a track, and a hitbox on the live pose, on the rig of a baked game", async () => {
    run("hantei", "bake", join(process.cwd(), "../../games/arena/game.toml"), "-o", "arena.hgame");
    for (const [move, share, name] of /** @type {const} */ ([["greatsword", 0.5, "blade"], ["claw", 0.7, "claw"]])) {
      const { page, troubles } = await view("arena.hgame", move);
      await page.keyboard.press("t");
      assert.ok((await effectOf(page, "1")).pixels > 500);
      assert.equal((await blade(page)).pixels, 0);
      assert.deepEqual(await scrub(page, share), [name]);
      assert.ok((await blade(page)).pixels > 30);
      assert.deepEqual(troubles, []);
    }
  });

  it("is refused for a name that is no move's, and for a rig", () => {
    assert.throws(() => run("hantei", "view", "moves.toml", "--move", "slid"), /did you mean "slide"/);
    assert.throws(() => run("hantei", "view", "post.toml", "--move", "slide"), /--move goes with a game/);
  });
});
