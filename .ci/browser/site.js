// A console of the built program, with a stand-in for ClickUp, all on loopback.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** @param {string} name */
export const setting = (name) => process.env[name] ?? assert.fail(`${name} is not set: start the tests with .ci/browser/run`);

/** @typedef {import("node:test").TestContext} TestContext */

/** Site is one user's home, from which commands are run. */
export class Site {
  /** @type {import("node:child_process").ChildProcess[]} */
  children = [];

  /** @param {string} home */
  constructor(home) {
    this.home = home;
    /** @type {Record<string, string>} */
    this.env = { HOME: home, TMPDIR: home, PATH: "/usr/bin:/bin" };
  }

  /**
   * Makes a site whose API URL is a sandbox of its own. All that it starts ends with the test.
   * @param {TestContext} t
   */
  static async create(t) {
    const site = new Site(await mkdtemp(join(tmpdir(), "console-")));
    t.after(async () => {
      for (const child of site.children.toReversed()) await site.stop(child);
      await rm(site.home, { recursive: true });
    });
    const { line } = await site.start("sandbox", "--listen", "localhost:0");
    for (const [, name, value] of line.matchAll(/(\w+)=(\S+)/g)) site.env[name] = value;
    return site;
  }

  /**
   * Adds the list Jobs, whose completed tasks go to review.
   * @param {string} backend
   */
  async addList(backend) {
    this.env.CLICKUP_BACKEND = backend;
    if (backend === "board") {
      await this.run("board", "list", "add", "Jobs");
      await this.run("board", "state", "add", "Review", "--list", "Jobs", "--category", "in_progress");
      await this.run("board", "list", "complete-to", "Jobs", "Review");
      return;
    }
    await this.run("list", "create", "--space", "Engineering", "--name", "Jobs");
    await mkdir(join(this.home, ".config/clickup-cli"), { recursive: true });
    await writeFile(join(this.home, ".config/clickup-cli/config.toml"), '[lists.Jobs]\ncomplete_to = "review"\n');
  }

  /**
   * Runs a command to its end, and returns what it printed.
   * @param {...string} args
   */
  async run(...args) {
    return (await promisify(execFile)(setting("CLICKUP_CLI"), args, { env: this.env, cwd: this.home })).stdout.trim();
  }

  /**
   * Adds a task to Jobs, and returns its id.
   * @param {string} title
   * @param {...string} flags
   */
  async addTask(title, ...flags) {
    return JSON.parse(await this.run("work", "create-task", "--list", "Jobs", "--title", title, "--output", "json", ...flags)).task.id;
  }

  /** @param {string} id */
  async task(id) {
    return JSON.parse(await this.run("work", "get-task", id, "--output", "json")).task;
  }

  /**
   * Starts a command that goes on, and waits for its first line.
   * @param {...string} args
   */
  async start(...args) {
    const child = spawn(setting("CLICKUP_CLI"), args, { env: this.env, cwd: this.home });
    this.children.push(child);
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    const [text] = await Promise.race([once(child.stdout, "data"), once(child, "close").then(() => [])]);
    assert.ok(text, `${args.join(" ")} ended: ${said}`);
    return { child, line: String(text).trim() };
  }

  /** @param {import("node:child_process").ChildProcess} child */
  async stop(child) {
    if (child.exitCode === null && child.signalCode === null && child.kill("SIGTERM")) await once(child, "exit");
  }
}
