// What a person does, while commands in other processes play the agents.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { checkAccess, open, press, shows } from "./browser.js";
import { Site } from "./site.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} backend
 */
async function signIn(t, backend) {
  const site = await Site.create(t);
  await site.addList(backend);
  const { child: server, line: link } = await site.start("console", "--listen", "localhost:0");
  const page = await open(t, link);
  /** @param {string} path */
  const go = (path) => page.goto(new URL(path, link).href);
  /**
   * Has an agent claim a new task, and end its claim with a command.
   * @param {string} title
   * @param {string} command
   * @param {...string} flags
   */
  async function work(title, command, ...flags) {
    const id = await site.addTask(title);
    await site.run("work", "claim-next-task", "--list", "Jobs", "--task", id);
    await site.run("work", command, id, ...flags);
    return id;
  }
  return { site, server, link, page, go, work };
}

for (const backend of ["board", "clickup"]) {
  test(`${backend}: what agents need shows without a reload, and never disturbs typing`, async (t) => {
    const { site, page, work } = await signIn(t, backend);
    await shows(page, "#needs", "Nothing needs you");
    await checkAccess(page);
    await work("Write the form", "complete-task", "--summary", "It is <b>done</b>.");
    await shows(page, ".need-review", "It is <b>done</b>.");

    const note = page.locator(".need-review textarea");
    await note.pressSequentially("Add a lab");
    const asked = await work("Pick a name", "ask-person", "--question", "Which name?");
    await shows(page, ".need-question", "Which name?"); // it comes in above the review
    assert.match(await page.title(), /^\(2\) /);
    await page.keyboard.type("el.");
    assert.equal(await note.inputValue(), "Add a label.");
    await press(page, "Send back");
    await shows(page, "#next", "Write the form");

    // The question is answered elsewhere while its answer is being typed here.
    await page.getByLabel("Your answer").fill("A long and careful answer");
    await site.run("work", "answer", asked, "--text", "Ada");
    await shows(page, ".problem", "has changed or been dealt with");
    await press(page, "Answer");
    await shows(page, ".problem", "has changed since you looked");
    assert.equal(await page.getByLabel("Your answer").inputValue(), "A long and careful answer");
    await press(page, "Dismiss");
    await page.locator(".need").waitFor({ state: "detached" });
  });

  test(`${backend}: tasks are added, moved by pointer and by keyboard, and edited`, async (t) => {
    const { site, page, go } = await signIn(t, backend);
    await go("/board?list=Jobs");
    await shows(page, "main", "This list has no tasks yet");
    await page.getByText("Add a task").click();
    await page.getByLabel("Title").fill("Only once");
    await page.getByRole("button", { name: "Add task" }).dblclick();
    await shows(page, ".card", "Only once");

    await page.getByText("Paste a plan", { exact: true }).click();
    await page.getByLabel("An outline").fill("- Sign-in\n  - Sessions\n- Manual");
    await press(page, "Preview");
    await shows(page, "[data-answer]", "under Sign-in");
    await press(page, "Create the tasks");
    await shows(page, ".card", "Manual");
    assert.equal(await page.locator(".card").count(), 4);

    await page.reload();
    /** @param {RegExp} name */
    const column = (name) => page.locator(".column").filter({ has: page.getByRole("heading", { name }) });
    /** @param {string} title */
    const card = (title) => page.locator(".card", { hasText: title });
    await card("Manual").dragTo(column(/^done/i));
    await column(/^done/i).getByText("Manual").waitFor();

    await card("Only once").getByRole("link").focus();
    for (const key of ["Tab", "Enter", "Tab", ...(backend === "board" ? ["Tab"] : []), "Enter"]) await page.keyboard.press(key);
    await column(/^in progress/i).locator("a:focus", { hasText: "Only once" }).waitFor();

    await page.getByLabel("Search").fill("once");
    await press(page, "Filter");
    await page.waitForURL(/q=once/);
    assert.equal(await page.locator(".card").count(), 1);

    await page.getByRole("link", { name: "Only once" }).click();
    await page.getByText("Edit the fields").click();
    await page.getByLabel("Due").fill("soonish");
    await page.getByLabel("A new label").fill("ui");
    await press(page.locator("#fields"), "Save");
    await shows(page, "#fields .problem", "soonish");
    await checkAccess(page);
    await page.getByLabel("Due").fill("2031-01-15");
    await press(page.locator("#fields"), "Save");
    await shows(page, "#fields dl", /ui.*2031-01-15/);

    const key = await page.locator("h1 .key").innerText();
    await page.getByText("Edit the title").click();
    await page.getByLabel("Title", { exact: true }).fill("Mine");
    await site.run("work", "update-task", key, "--title", "Theirs");
    await shows(page, "h1", "Theirs");
    await press(page.locator("#description"), "Save");
    await shows(page, ".problem", "someone changed Title to “Theirs”");
    await press(page.locator("#description"), "Save");
    await shows(page, "h1", "Mine");
    assert.equal((await site.task(key)).title, "Mine");
  });

  test(`${backend}: a runner is watched, paused and stopped`, async (t) => {
    const { site, page, go } = await signIn(t, backend);
    const id = await site.addTask("Long job");
    await site.start("work", "run", "--list", "Jobs", "--follow", "--time-limit", "1h", "--", "sh", "-c", 'while :; do echo "line $((i += 1))"; sleep 1; done');
    await go(`/tasks/${id}`);
    await shows(page, "#output", "line 1");
    await shows(page, "#output", `line ${(await page.locator("#output").innerText()).trim().split("\n").length + 1}`);
    await go("/");
    await shows(page, "#running", /Long job.*of 1 h/s);
    await page.getByRole("button", { name: "Pause" }).dblclick();
    await shows(page, "h1", "Paused");
    await press(page, "Stop");
    await shows(page, ".need-parked", "Long job");
    await press(page, "Resume");
    await shows(page, "h1", "Idle");
    await press(page, "Requeue");
    await shows(page, "#running", "Long job");
  });
}

test("a lost connection is shown and mended, and a revoked session ends", async (t) => {
  const { site, server, link, page, go } = await signIn(t, "board");
  await go(`/tasks/${await site.addTask("Job")}`);
  await page.getByLabel("Add a comment").fill("Typed during the outage");
  await site.stop(server);
  await shows(page, "#connection", "The connection is lost");
  await press(page, "Comment");
  await shows(page, ".problem", "Your input is kept");

  await site.start("console", "--listen", new URL(link).host);
  await page.locator("#connection:empty").waitFor({ state: "attached" });
  await press(page, "Comment");
  await shows(page, "#events", "Typed during the outage");

  await press(page, "Put in the Trash");
  await shows(page, "#toast", "is in the Trash");
  await checkAccess(page);
  await press(page, "Restore");
  await shows(page, "main", "The Trash is empty");

  await site.run("token", "revoke", (await site.run("token", "list")).match(/session-\w+/)?.[0] ?? "");
  await shows(page, "h1", "Sign in");
  await page.getByLabel("paste it here").fill(await site.run("token", "link"));
  await press(page, "Sign in");
  await shows(page, "h1", "Idle");
});

test("a hidden tab asks seldom, keeps the count in its title, and catches up when it is shown", async (t) => {
  const { site, page, work } = await signIn(t, "board");
  /** @param {boolean} hidden */
  const hide = (hidden) => page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true }); // a headless browser never hides a page
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
  await page.waitForResponse(() => true);
  await hide(true);
  await sleep(500);
  /** @type {string[]} */
  const marks = [];
  page.on("request", (request) => marks.push(request.headers()["console-live"]));
  const began = Date.now();
  await work("Pick a name", "ask-person", "--question", "Which name?");
  await page.locator("#menu .count").waitFor({ timeout: 30000 });
  assert.match(await page.title(), /^\(1\) /);
  assert.deepEqual([...new Set(marks)], ["hidden"]);
  assert.ok(marks.length <= 2 + (Date.now() - began) / 10000);
  await site.addTask("Added meanwhile");
  await hide(false);
  await shows(page, "#next", "Added meanwhile");
});

test("text that is deleted, typed during a send or left behind by Back does no harm", async (t) => {
  const { site, page, go, work } = await signIn(t, "board");
  const id = await work("Pick a name", "ask-person", "--question", "Which name?");
  await page.getByLabel("Your answer").fill("On second thoughts");
  await page.getByLabel("Your answer").fill("");
  await site.run("work", "answer", id, "--text", "Ada");
  await page.locator(".need").waitFor({ state: "detached" });

  await go("/board");
  await page.waitForURL(/list=/);
  await page.getByLabel("Search").pressSequentially("name");
  await press(page, "Filter");
  await page.waitForURL(/q=name/);
  await page.goBack();
  await page.waitForResponse(() => true);
  assert.equal(await page.getByLabel("Search").inputValue(), "");

  await go(`/tasks/${id}`);
  const typing = new EventEmitter();
  const typed = once(typing, "done");
  await page.route("**/comments", (route) => typed.then(() => route.continue()));
  await page.getByLabel("Add a comment").fill("First");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("Second");
  typing.emit("done");
  await shows(page, "#events", "First");
  await shows(page, "#toast", "Commented");
  assert.equal(await page.getByLabel("Add a comment").inputValue(), "Second");

  await page.getByText("Edit the title").click();
  await page.locator("#edit-text textarea").pressSequentially("An old draft");
  await go("/wiki");
  const table = `${"| heading ".repeat(12)}|\n${"|---".repeat(12)}|\n${"| cell ".repeat(12)}|`;
  await site.run("work", "update-task", id, "--description", table);
  await page.goBack();
  await shows(page, "#description th", "heading");
  assert.equal(await page.locator("#edit-text textarea").inputValue(), table);
  await page.setViewportSize({ width: 360, height: 740 });
  await checkAccess(page);
});

test("the chosen theme is kept, and the pages work without the script", async (t) => {
  const { site, page } = await signIn(t, "board");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press(page, "Theme");
  await page.reload();
  assert.notEqual(await background(), light);

  const id = await site.addTask("Job");
  const plain = await open(t, await site.run("token", "link"), { javaScriptEnabled: false });
  await plain.getByRole("link", { name: /Job$/ }).click();
  await plain.getByLabel("Add a comment").fill("From a plain form");
  await press(plain, "Comment");
  await shows(plain, "#events", "From a plain form");
  assert.equal((await site.task(id)).comments.length, 1);
});
