// The real agent CLIs, from our own install, each set up as a new user's who has the scripted model for an account.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { startModel } from "./model.js";
import { binary } from "./servers.js";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "the CLIs run only in a network namespace with nothing but loopback: use ./run");

/**
 * @typedef {object} Host
 * @property {string} name
 * @property {string} program Its path in node_modules.
 * @property {(url: string) => {env: Record<string, string>, files: Record<string, string>}} account What points it at a model.
 * @property {(file: string, line: string) => import("./model.js").Turn} write The turn with which its model creates a file.
 */

/** @type {Record<"claude" | "codex" | "gemini", Host>} */
export const hosts = {
  claude: {
    name: "claude",
    program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    account: (url) => ({
      // A subscription's token, since only a subscription has usage limits.
      env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_OAUTH_TOKEN: "scripted", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      files: {},
    }),
    write: (file_path, line) => ({ call: "Write", input: { file_path, content: `${line}\n` } }),
  },
  codex: {
    name: "codex",
    program: ".bin/codex",
    account: (url) => ({
      env: {},
      files: {
        ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
analytics.enabled = false
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
`,
      },
    }),
    write: (file, line) => ({ call: "exec_command", input: { cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${file}\n+${line}\n*** End Patch\nEND` } }),
  },
  gemini: {
    name: "gemini",
    program: ".bin/gemini",
    account: (url) => ({
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted" },
      files: {
        ".gemini/settings.json": JSON.stringify({
          model: { name: "gemini-2.5-pro" },
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
        }),
      },
    }),
    write: (file_path, line) => ({ call: "write_file", input: { file_path, content: `${line}\n` } }),
  },
};

/**
 * newUser has a new home, an empty project, a board of their own and one CLI, whose model follows a script.
 * @param {import("node:test").TestContext} t
 * @param {Host} host
 * @param {import("./model.js").Turn[]} script
 */
export async function newUser(t, host, script) {
  const root = mkdtempSync("/var/tmp/clickcrew-host-"); // Codex's sandbox lets it write anywhere in /tmp
  t.after(() => rmSync(root, { recursive: true, maxRetries: 5 }));
  const [home, project, bin, temp] = ["home", "project", "bin", "temp"].map((name) => path.join(root, name));
  for (const folder of [home, project, bin, temp]) mkdirSync(folder);

  const model = await startModel(t, script);
  const account = host.account(model.url);
  for (const [name, content] of Object.entries(account.files)) {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), content);
  }

  // The user's own bin comes first on the PATH, so that no other copy of a CLI can be found.
  /** @type {(name: string, script: string) => void} */
  const install = (name, script) => writeFileSync(path.join(bin, name), `#!/bin/bash\n${script}\n`, { mode: 0o700 });
  const program = path.join(import.meta.dirname, "node_modules", host.program);
  install(host.name, `exec '${program}' "$@"`);
  install("node", `exec '${process.execPath}' "$@"`);
  install("clickup-cli", `exec '${binary}' "$@"`);
  /** @type {Record<string, string>} */
  const env = { HOME: home, TMPDIR: temp, PATH: `${bin}:/usr/bin:/bin`, CLICKUP_API_URL: "http://127.0.0.1:1", ...account.env };

  /**
   * run runs a command of the user's, which must succeed, and returns its stdout.
   * @type {(name: string, ...args: string[]) => Promise<string>}
   */
  async function run(name, ...args) {
    const running = promisify(execFile)(name, args, { cwd: project, env, signal: t.signal, maxBuffer: 1 << 26 });
    running.child.stdin?.end();
    return (await running).stdout;
  }
  /** @type {(...args: string[]) => Promise<any>} */
  const work = async (...args) => JSON.parse(await run("clickup-cli", "--output", "json", "work", ...args));

  await run("clickup-cli", "board", "init");
  return { root, project, env, model, program, install, run, work };
}
