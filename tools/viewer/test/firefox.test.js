// A smoke test in Firefox. scripts/verify/firefox.sh runs it.

import assert from "node:assert/strict";
import { it } from "node:test";
import { countOf, launchFirefox, open, picture } from "./browser.js";
import { recordScene, run } from "./fixtures.js";

it("draws, filters and follows links in Firefox", async (test) => {
  recordScene("complaints");
  run("hantei", "view", "complaints.hrec");
  const browser = await launchFirefox();
  test.after(() => browser.close());
  const { page, troubles } = await open(browser, "complaints.html", { width: 1024, height: 640 });
  const shows = (/** @type {string} */ id) => page.locator(".verdict code").getByText(id, { exact: true }).waitFor();
  const hash = () => page.evaluate(() => location.hash);

  await shows("1:2");
  assert.match((await page.locator(".answer").textContent()) ?? "", /reached cover too late, 70\.0 ms after the hit/);
  assert.ok(countOf(await picture(page), 0x2fe68a) > 100);

  await page.keyboard.press("m");
  await shows("1:5");
  assert.equal(await hash(), "#1:5&outcome=miss");
  const miss = await picture(page);
  assert.ok(countOf(miss, 0xffc933) > 100 && countOf(miss, 0x2fe68a) === 0);

  await page.reload();
  await shows("1:5");
  await page.evaluate(() => history.back());
  await shows("1:2");
  assert.equal(await page.locator(".total").textContent(), "7 attacks");
  assert.deepEqual(troubles, []);
});
