// Each page of the demo, in both themes and at both widths.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { checkAccess, open, press, shows } from "./browser.js";
import { Site, setting } from "./site.js";

const sizes = { wide: { width: 1280, height: 900 }, narrow: { width: 360, height: 740 } };

for (const backend of ["clickup", "board"]) {
  test(`the demo is alive on ${backend}, and every page passes axe-core`, async (t) => {
    const site = await Site.create(t);
    const { line: link } = await site.start("--demo", "--backend", backend, "console", "--listen", "localhost:0");
    const page = await open(t, link);
    await shows(page, ".notice", "a scripted crew");
    for (const need of ["Question", "Review", "Approval"]) await shows(page, "#needs .tag", need);
    await shows(page, "#running .action", /Reading|Editing|Searching/);
    assert.match(await page.title(), /^\(\d\) Now/);

    /** @param {string} name */
    async function look(name) {
      for (const [width, size] of Object.entries(sizes)) {
        for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
          await page.setViewportSize(size);
          await page.emulateMedia({ colorScheme });
          await checkAccess(page);
          const path = join(setting("SCREENSHOTS"), `${name}-${colorScheme}-${width}${backend === "board" ? "-board" : ""}.png`);
          await page.screenshot({ path, fullPage: true, caret: "initial" });
        }
      }
      await page.setViewportSize(sizes.wide);
    }
    /** @param {string} name */
    const follow = (name) => page.getByRole("link", { name }).first().click();
    const openForms = () => page.evaluate(() => document.querySelectorAll("details:not(.move)").forEach((details) => details.setAttribute("open", "")));

    await follow("Board");
    await openForms();
    await page.locator(".move summary").first().click();
    await look("board");
    await follow("Dependencies");
    await shows(page, ".node", "Release dark mode");
    await look("graph");
    await follow("Store each person's theme");
    await shows(page, "#log", "Running the tests");
    await look("task");
    await openForms();
    await look("task-editing");
    await follow("Wiki");
    if (backend === "clickup") await page.locator(".tree a").first().click();
    await look("wiki");
    await follow("Tokens");
    await page.getByLabel("Name").fill("Laptop");
    await press(page, "Create token");
    await shows(page, "[data-answer]", "claude mcp add");
    await look("tokens");
    await follow("Now");
    await look("now");
    await page.emulateMedia({ colorScheme: "light" });
    await page.locator(".need-parked").waitFor({ timeout: 90000 });
    await shows(page, "#running .action", /Editing|Searching/);
    await page.screenshot({ path: join(setting("SCREENSHOTS"), `readme-${backend}.png`), caret: "initial" });

    await press(page, "Stay light");
    await shows(page, "#next, #running, #finished li:has(.outcome-completed)", "Store each person's theme");
    await press(page, "Sign out");
    await shows(page, "h1", "Sign in");
    await look("signed-out");
  });
}
