import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import playwright, { chromium } from "playwright-core";
import { folder } from "./fixtures.js";

/** @typedef {import("playwright-core").Page} Page */

/** Only a failure waits this long. */
const patienceMs = 120_000;

/** @param {string[]} names */
function findProgram(...names) {
  const found = (process.env["PATH"] ?? "")
    .split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find(existsSync);
  if (!found) throw new Error(`These tests need ${names.join(" or ")} on PATH. ./run installs it.`);
  return found;
}

export function launch() {
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath, args, timeout: patienceMs });
}

/** A stock Firefox, driven by WebDriver BiDi. It has WebGL only on a display, such as that of `xvfb-run`. */
export function launchFirefox() {
  const executablePath = findProgram("firefox-esr", "firefox");
  const firefoxUserPrefs = { "webgl.force-enabled": true };
  return playwright._bidiFirefox.launch({ executablePath, firefoxUserPrefs, headless: false, timeout: patienceMs });
}

/**
 * Opens a page offline. `troubles` gathers its errors, its dialogs and any request for another file.
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {{ width: number, height: number }} viewport
 */
export async function open(browser, file, viewport = { width: 900, height: 520 }) {
  // WebDriver BiDi has neither setting.
  const isChromium = browser.browserType() === chromium;
  const page = await browser.newPage(isChromium ? { viewport, offline: true, reducedMotion: "reduce" } : { viewport });
  page.setDefaultTimeout(patienceMs);
  const address = pathToFileURL(join(folder, file)).href;
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  page.on("request", (request) => request.url().split("#")[0] !== address && troubles.push(request.url()));
  page.on("dialog", (dialog) => {
    troubles.push(dialog.message());
    void dialog.dismiss();
  });
  await page.goto(address);
  await page.locator(".stage, .notice:has-text('cannot be shown')").waitFor();
  troubles.push(...(await page.locator(".notice").allTextContents()));
  return { page, troubles };
}

/**
 * The 3D picture once it is up to date, pixel by pixel.
 * @param {Page} page
 */
export async function picture(page) {
  const { width, base64 } = await page.evaluate(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    const source = document.querySelector("canvas");
    const pen = source && new OffscreenCanvas(source.width, source.height).getContext("2d");
    if (!source || !pen) throw new Error("There is no picture");
    pen.drawImage(source, 0, 0);
    let text = "";
    for (const byte of pen.getImageData(0, 0, source.width, source.height).data)
      text += String.fromCharCode(byte);
    return { width: source.width, base64: btoa(text) };
  });
  const bytes = Buffer.from(base64, "base64");
  return Array.from({ length: bytes.length / 4 }, (_, i) => ({
    x: i % width,
    y: Math.floor(i / width),
    colour: bytes.readUIntBE(4 * i, 3),
  }));
}

/** @typedef {Awaited<ReturnType<typeof picture>>} Picture */

/**
 * @param {number} a
 * @param {number} b
 */
function gap(a, b) {
  return Math.max(...[0, 8, 16].map((shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255))));
}

/**
 * @param {Picture} pixels
 * @param {number} colour As 0xRRGGBB.
 */
export function countOf(pixels, colour) {
  return pixels.filter((pixel) => gap(pixel.colour, colour) < 16).length;
}

/**
 * How many pixels differ between two pictures, and the middle of them.
 * @param {Picture} before
 * @param {Picture} after
 */
export function change(before, after) {
  const changed = after.filter(({ colour }, i) => gap(colour, before[i]?.colour ?? 0) > 8);
  const mean = (/** @type {"x" | "y"} */ axis) =>
    changed.reduce((sum, pixel) => sum + pixel[axis], 0) / changed.length;
  return { pixels: changed.length, x: mean("x"), y: mean("y") };
}

/**
 * What a switch adds to the picture. It is left as it was.
 * @param {Page} page
 * @param {string} key
 */
export async function effectOf(page, key) {
  const shown = await picture(page);
  await page.keyboard.press(key);
  const switched = await picture(page);
  await page.keyboard.press(key);
  return change(shown, switched);
}
