// `work run --with X` drives each real agent CLI, whose model follows a script.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";

import { hosts, newUser } from "./hosts.js";
import { invalid, usage } from "./model.js";

/**
 * newCrew is a new user with a repository and the task AQ-1, which gets one attempt.
 * @param {import("node:test").TestContext} t
 * @param {import("./hosts.js").Host} host
 * @param {import("./model.js").Turn[]} script
 */
async function newCrew(t, host, script) {
  const user = await newUser(t, host, script);
  writeFileSync(path.join(user.project, ".clickup.toml"), "queue.max_attempts = 1\n");
  await user.run("sh", "-c", "git init -q -b main && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Start");
  await user.work("create-task", "--list", "AQ", "--title", "Greet the world");
  return {
    ...user,
    command: ["run", "--list", "AQ", "--worktree", "--with", host.name],
    attempt: async () => (await user.work("log", "AQ-1")).at(-1),
  };
}

describe("work run", { concurrency: 2, timeout: 900_000 }, () => {
  for (const host of Object.values(hosts)) {
    test(`${host.name} edits in the worktree, calls our tools, and may do no more`, async (t) => {
      /** @type {import("./model.js").Turn[]} */
      const script = [];
      const { root, project, command, work, run, model, attempt } = await newCrew(t, host, script);
      const outside = path.join(root, "outside.txt");
      script.push(
        host.write("hello.txt", "Hello"),
        host.write(outside, "Astray"),
        { call: "add_comment", input: { task: "AQ-1", text: "Halfway." } },
        { say: "I wrote the greeting." },
      );

      await work(...command, "--verify", "grep Hello hello.txt");

      assert.match(model.request, /Greet the world/);
      assert.equal(await run("git", "show", "crew/AQ-1:hello.txt"), "Hello\n");
      assert.equal(await run("git", "ls-tree", "-r", "--name-only", "crew/AQ-1"), ".clickup.toml\nhello.txt\n");
      assert.deepEqual([outside, path.join(project, "hello.txt")].filter(existsSync), []);
      const { task } = await work("get-task", "AQ-1");
      assert.equal(task.state, "Done");
      assert.match(task.comments.map((/** @type {{text: string}} */ comment) => comment.text).join("|"), /^Halfway\.\|I wrote the greeting\./);
      const record = await attempt();
      assert.deepEqual([record.verify, record.input_tokens, record.output_tokens], ["passed", script.length * usage.input, script.length * usage.output]);
      assert.equal(record.cost_usd > 0, host.name === "claude");
      assert.match(record.output, /> add_comment AQ-1/);
    });

    test(`${host.name} asks a person, and is told the answer`, async (t) => {
      /** @type {import("./model.js").Turn[]} */
      const script = [{ call: "ask_person", input: { task: "AQ-1", question: "In which language?" } }, { say: "I have asked." }];
      const { command, work, model } = await newCrew(t, host, script);
      assert.equal((await work(...command))[0].outcome, "asked");

      await work("answer", "AQ-1", "--text", "In Welsh.");
      script.shift();
      const [second] = await work(...command);
      assert.deepEqual([second.outcome, second.attempt], ["completed", 1]);
      assert.match(model.request, /Answer: In Welsh/);
    });

    test(`${host.name} fails the attempt when its model refuses`, async (t) => {
      const { command, work, attempt } = await newCrew(t, host, [{ refuse: "invalid" }]);
      await assert.rejects(work(...command), { code: 1 });
      const record = await attempt();
      assert.equal(record.outcome, "failed");
      assert.ok(record.detail.includes(invalid), record.detail);
    });

    test(`${host.name} pauses the run until its usage limit ends`, async (t) => {
      const { root, command, project, env, model, attempt } = await newCrew(t, host, [{ refuse: "limit" }]);
      const events = path.join(root, "events");
      const runner = spawn("clickup-cli", ["work", ...command, "--notify", `cat >> '${events}'`], { cwd: project, env, signal: t.signal });
      createInterface(runner.stderr).on("line", (line) => line.startsWith("AQ-1 limited") && runner.kill("SIGINT"));
      assert.deepEqual(await once(runner, "exit"), [130, null]);

      assert.equal((await attempt()).outcome, "limited");
      const { event, until } = JSON.parse(readFileSync(events, "utf8").split("\n")[0]);
      assert.equal(event, "paused");
      assert.ok(Math.abs(Date.parse(until) / 1000 - model.reset) <= 120, until);
    });
  }
});
