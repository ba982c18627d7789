// The page as support staff use it, in a small window: finding an attack, linking to it, and settling a complaint.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { change, countOf, effectOf, launch, open, picture } from "./browser.js";
import { hostile, recordScene, run } from "./fixtures.js";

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

/**
 * This many captions lie within the picture, and under neither another one nor the panel of switches.
 * @param {number} count
 */
async function assertCaptionsReadable(count) {
  await picture(page);
  const [stage, ...boxes] = await page
    .locator(".stage, .label:visible, .legend")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect()));
  assert.ok(stage && boxes.length === count + 1);
  for (const box of boxes) {
    assert.ok(box.left >= stage.left && box.right <= stage.right && box.top >= stage.top);
    const under = boxes.filter(
      (other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom,
    );
    assert.equal(under.length, 1);
  }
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
      assert.match(await text(".label"), /as judged\nPlayer 2 when the shot arrived[^]*\nPlayer 2 on the attacker’s screen/);
      await assertCaptionsReadable(4);
      await page.keyboard.press("e");
      assert.equal(await text(".label"), "Player 2 on the attacker’s screen");
      const isPink = (/** @type {{ colour: number }} */ { colour }) => (colour & 255) - ((colour >> 8) & 255) > 20;
      assert.ok(middleOf(await picture(page)).every(isPink));
      await page.keyboard.press("e");
    });

    it("settles “I was behind cover” and “I dodged”", async () => {
      await follow("#1:2");
      assert.match(await text(".answer"), /; player 2 reached cover too late, 70\.0 ms after the hit\.$/);
      assert.match(await text(".label"), /Player 2 when the shot arrived: behind cover/);
      await assertCaptionsReadable(2);
      assert.match(await text(".victim"), /Cover: too late\. .* since 2\.970 s/);
      assert.equal(countOf(await picture(page), screenColour), 0);
      await follow("#1:3");
      assert.match(await text(".answer"), /; player 2 dodged too late, 40\.0 ms after the hit\.$/);
      assert.match(await text(".label"), /Player 2 when the shot arrived: dodging/);
      assert.match(await text(".victim"), /Dodge: too late\. .* since 4\.940 s/);
    });

    it("shows the player behind a door as the target, hidden by it from the shooter's eye", async () => {
      await follow("#1:4");
      assert.match(await text(".answer"), /stopped by body 3 \(door\) before it reached player 2/);
      assert.match(await text(".label"), /^Player 2 as seen/);
      await page.keyboard.press("e");
      assert.equal((await effectOf(page, "1")).pixels, 0);
      await page.keyboard.press("x");
      assert.ok((await effectOf(page, "1")).pixels > 200);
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
      await page.goForward();
      await shows("1:2");
      assert.equal(await text(".total"), "2 of 7 attacks");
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

    it("reaches each filter with Tab, and sets it with the keys alone", async () => {
      await follow("#1:1");
      await page.getByTitle("Only refused").focus();
      for (const [filter, presses] of Object.entries({ player: 2, victim: 1, weapon: 1 })) {
        await page.keyboard.press("Tab");
        assert.equal(await page.locator(":focus").getAttribute("aria-label"), filter);
        for (let i = 0; i < presses; i++) await page.keyboard.press("ArrowDown");
      }
      await page.keyboard.press("Escape");
      assert.equal(hash(), "#7&player=2&victim=Player%201&weapon=pistol");
      assert.equal(await text(".total"), "1 of 7 attacks");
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

  describe("with names and a withheld body", () => {
    before(() => openScene("withheld"));
    after(() => page.close());

    it("keeps a name as text, and finds attacks by it", async () => {
      assert.ok((await text(".answer")).startsWith(`${hostile}'s rifle hit Bob in the head`));
      assert.ok((await text(".row .title")).startsWith(`${hostile} · rifle`));
      await page.getByRole("combobox", { name: "player" }).selectOption({ label: `${hostile} (player 1)` });
      await page.getByRole("combobox", { name: "victim" }).selectOption("Bob (player 2)");
      await page.reload();
      await shows("1:1");
      assert.equal(hash(), "#1:1&player=1&victim=Bob%20(player%202)");
      assert.ok((await text(".players button")).includes(hostile));
      assert.equal(await page.locator("img").count(), 0);
    });

    it("draws a withheld body from outside, and not in the shooter's eye", async () => {
      const isGreen = (/** @type {{ colour: number }} */ { colour }) => ((colour >> 8) & 255) - (colour >> 16) > 40;
      const green = async () => (await picture(page)).filter(isGreen).length;
      await follow("#1:1");
      await page.keyboard.press("e");
      const whenSent = await green();
      await follow("#mark=withheld");
      assert.match(await text(".answer"), /Bob was not on the attacker's screen/);
      // The dot of the contact is left.
      assert.ok((await green()) < whenSent / 10);
      await page.keyboard.press("e");
      assert.match(await text(".label"), /^Bob, not on the attacker’s screen/);
      assert.ok((await green()) > 800);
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
