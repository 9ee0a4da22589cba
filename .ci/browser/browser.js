// Chromium, and the checks that every page must pass.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { setting } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await chromium.launch({
  executablePath: setting("CHROMIUM"),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"],
});
after(() => browser.close());

/**
 * Opens a link in a browser of its own. The test fails if a script does, or the page asks another host for anything.
 * @param {import("node:test").TestContext} t
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(t, link, options) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(15000);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("request", (request) => new URL(request.url()).host === new URL(link).host || faults.push(`asked for ${request.url()}`));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(link);
  return page;
}

/**
 * Checks a page with all of axe-core's rules, and that it does not scroll sideways.
 * @param {Page} page
 */
export async function checkAccess(page) {
  await page.evaluate(axe.source);
  const { violations } = /** @type {import("axe-core").AxeResults} */ (await page.evaluate("axe.run({preload: false})"));
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)), [], page.url());
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth), 0, page.url());
}

/**
 * Waits until a part of the page has some text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/**
 * Presses the button that has this name, or begins with it.
 * @param {Page | import("playwright-core").Locator} place
 * @param {string} name
 */
export const press = (place, name) => place.getByRole("button", { name: new RegExp(`^${name}\\b`) }).first().click();
