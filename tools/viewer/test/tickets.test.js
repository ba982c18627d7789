// The page as support staff use it, in a small window: finding an attack, linking to it, and settling a complaint.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { change, countOf, effectOf, launch, open, picture } from "./browser.js";
import { recordScene, run } from "./fixtures.js";

const screenColour = 0xffb3e1;

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
let troubles;

/** @param {string} selector */
const text = async (selector) => (await page.locator(selector).allTextContents()).join("\n");
const hash = () => new URL(page.url()).hash;
/** @param {string} id */
const shows = (id) => page.locator(".verdict code").getByText(id, { exact: true }).waitFor();

/** @param {import("./browser.js").Picture} pixels */
function middleOf(pixels) {
  const { x: right = 0, y: bottom = 0 } = pixels.at(-1) ?? {};
  return pixels.filter(({ x, y }) => Math.hypot(x - right / 2, y - bottom / 2) < 3);
}

/** @param {string} link */
async function follow(link) {
  await page.evaluate((to) => location.assign(to), link);
  await page.evaluate(() => new Promise(requestAnimationFrame));
}

/**
 * @param {string} name
 * @param {string} value
 */
async function enter(name, value) {
  await page.getByRole("textbox", { name }).fill(value);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
}

/** @param {string} scene */
async function openScene(scene) {
  recordScene(scene);
  run("hantei", "view", `${scene}.hrec`);
  ({ page, troubles } = await open(browser, `${scene}.html`, { width: 1024, height: 640 }));
}

describe("a page at 1024 x 640", () => {
  before(async () => {
    browser = await launch();
  });
  afterEach(() => assert.deepEqual(troubles, []));
  after(() => browser.close());

  // tests/tools/viewer/scenes.hpp lists the attacks of each scene.
  describe("with complaints", () => {
    before(() => openScene("complaints"));
    after(() => page.close());

    it("settles “my shot hit”, and puts the head under the crosshair", async () => {
      await follow("#1:1");
      assert.match(await text(".answer"), /^On the attacker's screen .* hit player 2 in the head, but .* missed/);
      assert.match(await text(".label"), /as judged\non arrival[^]*\nPlayer 2 on the attacker’s screen/);
      await page.keyboard.press("e");
      assert.equal(await text(".label"), "Player 2 on the attacker’s screen");
      const isPink = (/** @type {{ colour: number }} */ { colour }) => (colour & 255) - ((colour >> 8) & 255) > 20;
      assert.ok(middleOf(await picture(page)).every(isPink));
      await page.keyboard.press("e");
    });

    it("settles “I was behind cover” and “I dodged”", async () => {
      await follow("#1:2");
      assert.match(await text(".victim"), /Cover: too late\. .* since 2\.970 s/);
      assert.equal(countOf(await picture(page), screenColour), 0);
      await follow("#1:3");
      assert.match(await text(".victim"), /Dodge: too late\. .* since 4\.940 s/);
    });

    it("shows the player behind a door as the target, and makes the door solid", async () => {
      await follow("#1:4");
      assert.match(await text(".answer"), /stopped by body 3 \(door\) before it reached player 2/);
      assert.match(await text(".label"), /^Player 2 as seen/);
      await page.keyboard.press("e");
      assert.ok((await effectOf(page, "1")).pixels > 200);
      await page.keyboard.press("x");
      assert.equal((await effectOf(page, "1")).pixels, 0);
      await page.keyboard.press("x");
      await page.keyboard.press("e");
    });

    it("takes the camera to a contact", async () => {
      await follow("#1:5");
      assert.match(await text(".verdict"), /miss.*near miss/);
      const atTarget = await picture(page);
      await page.locator(".contacts button").click();
      const atWall = await picture(page);
      assert.ok(change(atTarget, atWall).pixels > 2000);
      assert.ok(countOf(middleOf(atWall), 0xffc933) > 10);
    });

    it("keeps the choice and the filters in the address, through a reload and Back", async () => {
      await follow("#1:1");
      await page.getByRole("combobox", { name: "victim" }).selectOption("Player 2");
      await page.keyboard.press("h");
      await page.keyboard.press("ArrowDown");
      assert.equal(hash(), "#1:3&outcome=hit&victim=Player%202");
      await page.reload();
      await shows("1:3");
      assert.equal(await text(".total"), "2 of 7 attacks");
      await page.goBack();
      await shows("1:2");
      await page.goBack();
      await shows("1:1");
      assert.equal(await text(".total"), "5 of 7 attacks");
      assert.equal(await page.getByRole("combobox", { name: "victim" }).inputValue(), "Player 2");
    });

    it("says when a link names an attack that is absent, and shows no other", async () => {
      await follow("#9:9");
      assert.match(await text(".empty"), /^Attack 9:9 is not in this page/);
      assert.equal(await page.locator("article").count(), 0);
      assert.equal(hash(), "#9:9");
      await follow("#player=9");
      assert.equal(await text(".empty"), "No attack passes these filters.");
    });

    it("links to each of two attacks that share an id", async () => {
      await follow("#player=2");
      await page.getByRole("option").filter({ hasText: "Player 2 ·" }).last().click();
      assert.equal(hash(), "#7&player=2");
      await page.reload();
      await shows("2:1");
      assert.match(await text(".who"), /pistol/);
    });

    it("finds attacks by mark, time and id", async () => {
      await follow("#mark=clamped");
      assert.equal(await text(".total"), "1 of 7 attacks");
      await follow("#");
      await enter("Near time", "20");
      assert.equal(await text(".total"), "1 of 7 attacks");
      await enter("Near time", "18:04:00");
      assert.equal(await text(".total"), "3 of 7 attacks");
      await enter("Near time", "noon");
      assert.match(await text(".total"), /^A time is/);
      await page.keyboard.press("/");
      await page.keyboard.type("1:4\n");
      await shows("1:4");
      assert.equal(hash(), "#1:4");
    });

    it("scrolls the text with the keys, without changing the attack", async () => {
      await follow("#1:2");
      await page.keyboard.press("i");
      await page.keyboard.press("End");
      await page.waitForFunction(() => {
        const last = document.querySelector(".story p:last-child")?.getBoundingClientRect();
        return last !== undefined && last.bottom < 575;
      });
      await page.keyboard.press("ArrowDown");
      assert.equal(hash(), "#1:2");
      await page.keyboard.press("Escape");
      await page.keyboard.press("ArrowDown");
      assert.equal(hash(), "#1:3");
    });

    it("sums up each player over time", async () => {
      await page.getByRole("button", { name: "Players" }).click();
      await page.getByRole("dialog").getByRole("button", { name: "Player 1" }).click();
      const rows = await page.locator(".players tbody:first-of-type tr").allInnerTexts();
      assert.deepEqual(rows[0]?.trim().split(/\s+/), "Player 1 5 2 84 40 260 0 1 0 0 0".split(" "));
      assert.equal(rows.at(-1), "Clamped: 1 rewind_cap.");
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "hidden" });
    });
  });

  describe("with every kind of weapon", () => {
    before(() => openScene("weapons"));
    after(() => page.close());

    it("draws a healing beam from its holder to the ally", async () => {
      await follow("#1:1");
      assert.match(await text(".contacts .counts"), /10 heal/);
      await page.keyboard.press("p");
      const beam = (await picture(page)).filter((pixel) => countOf([pixel], 0x7dffd9) > 0).map(({ x }) => x);
      assert.ok(Math.max(...beam) - Math.min(...beam) > 200);
      await page.keyboard.press("t");
    });

    it("draws an explosion as its blast, in the name of its player", async () => {
      await follow("#weapon=barrel");
      assert.match(await text(".answer"), /^The host's barrel, credited to player 1, caught player 2/);
      await page.keyboard.press("p");
      assert.ok(countOf(await picture(page), 0xff8a3d) > 100);
      await page.keyboard.press("t");
    });

    it("lists a grenade's bounces, its charge and its tag, and marks where it came to rest", async () => {
      await follow("#weapon=frag");
      assert.match(await text(".contacts b"), /^(bounced\n)+rested\nexploded$/);
      assert.match(await text(".facts"), /Charge0\.0 msTag77/);
      assert.match(await text(".label"), /at rest/);
    });

    it("draws a mine's trigger once it is armed, and its blast half a minute later", async () => {
      await follow("#weapon=mine");
      await page.keyboard.press("p");
      assert.match(await text(".contacts"), /stuck.*exploded\+30\.1 s/);
      assert.ok(countOf(await picture(page), 0xff8a3d) > 100);
      await page.getByRole("button", { name: "Seen" }).click();
      assert.equal(countOf(await picture(page), 0xff5470), 0);
      await page.keyboard.press("Shift+ArrowRight");
      assert.ok(countOf(await picture(page), 0xff5470) > 100);
    });
  });
});
