// MCP clients that we did not write, against the built program. Everything stays on loopback.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";

import { binary, listen, serveMCP } from "./servers.js";

/** @import { TestContext } from "node:test" */
/** @import { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js" */
/** @import { Transport } from "@modelcontextprotocol/sdk/shared/transport.js" */
/** @import { Endpoint } from "./servers.js" */

const run = promisify(execFile);
const installed = (/** @type {string} */ name) => path.resolve("node_modules/.bin", name);
const home = mkdtempSync(path.join(tmpdir(), "clickcrew-clients-"));
const env = { HOME: home, PATH: process.env.PATH ?? "", CLICKUP_API_URL: "http://127.0.0.1:1" };

/** @param {Endpoint} endpoint */
const overHTTP = ({ url, headers }) => new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
/** @type {(command: string, args: string[], more?: Record<string, string>) => Transport} */
const overStdio = (command, args, more) => new StdioClientTransport({ command, args, env: { ...env, ...more }, cwd: home, stderr: "ignore" });

/** @type {(t: TestContext, transport: Transport) => Promise<Client>} */
async function connect(t, transport) {
  const client = new Client({ name: "clickcrew-checks", version: "1" });
  t.after(() => client.close());
  await client.connect(transport);
  return client;
}

const textOf = (/** @type {Record<string, any>} */ result) => result.content[0].text;

/** @type {(client: Client, name: string, args: Record<string, unknown>, options?: RequestOptions) => Promise<any>} */
async function call(client, name, args, options) {
  const result = await client.callTool({ name, arguments: args }, undefined, options);
  assert.ok(!result.isError, textOf(result));
  return JSON.parse(textOf(result));
}

/** @param {Client} client */
async function useClickUp(client) {
  const { tools } = await client.listTools();
  assert.ok(tools.length > 100, `only ${tools.length} tools`);
  assert.equal(tools.find((tool) => tool.name === "clickup_task_list")?.annotations?.readOnlyHint, true);

  const name = `Zoë's "task" ${crypto.randomUUID()}`;
  const [created] = await call(client, "clickup_task_create", { list_id: "Sprint 12", name });
  const { items } = await call(client, "clickup_task_list", { list_id: "Sprint 12", all: true });
  assert.equal(items.find((/** @type {{id: string}} */ task) => task.id === created.id).name, name);

  const failed = await client.callTool({ name: "clickup_task_list", arguments: { list_id: "Nowhere" } });
  assert.equal(failed.isError, true);
  assert.match(textOf(failed), /Sprint 12/);
  await assert.rejects(client.callTool({ name: "clickup_task_lst" }), { code: ErrorCode.MethodNotFound, message: /did you mean/ });
}

/** @type {(client: Client, list: string) => Promise<void>} */
async function workTheQueue(client, list) {
  assert.match(client.getInstructions() ?? "", /claim_next_task/);
  const { prompts } = await client.listPrompts();
  const { messages } = await client.getPrompt({ name: prompts[0].name, arguments: { list } });
  assert.ok("text" in messages[0].content && messages[0].content.text.includes(list));

  await run(binary, ["--backend", "board", "board", "list", "add", list], { env, cwd: home });
  const { task } = await call(client, "create_task", { list, title: "Say hello" });
  const claim = await call(client, "claim_next_task", { list });
  assert.equal(claim.task.id, task.id);
  const done = await call(client, "complete_task", { task: task.key, claim_id: claim.claim_id, summary: "Hello" });
  assert.equal(done.task.state, "Done");
  assert.equal((await call(client, "claim_next_task", { list })).task, null);
}

/**
 * withHeaders is a proxy that adds headers, which the conformance tool cannot send. Host and Origin pass unchanged.
 * @type {(t: TestContext, endpoint: Endpoint) => Promise<string>}
 */
async function withHeaders(t, { url, headers }) {
  const proxy = http.createServer((request, response) => {
    const onward = http.request(url, { method: request.method, headers: { ...request.headers, ...headers } }, (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    request.pipe(onward.on("error", (error) => response.destroy(error)));
  });
  return `${await listen(t, proxy)}/mcp`;
}

describe("clients", { concurrency: 4, timeout: 180_000 }, () => {
  /** @type {Awaited<ReturnType<typeof serveMCP>>} */
  let clickup;
  /** @type {typeof clickup} */
  let board;
  before(async () => {
    [clickup, board] = await Promise.all([["--demo"], ["--backend", "board"]].map((flags) => serveMCP(flags, { env, cwd: home })));
  });
  after(async () => {
    await Promise.all([clickup.stop(), board.stop()]);
    rmSync(home, { recursive: true });
  });

  test("TypeScript SDK over stdio", async (t) => {
    await useClickUp(await connect(t, overStdio(binary, ["--demo", "mcp", "serve"])));
    await workTheQueue(await connect(t, overStdio(binary, ["--backend", "board", "mcp", "serve"])), "Stdio");
  });

  test("TypeScript SDK over HTTP", async (t) => {
    const client = await connect(t, overHTTP(clickup.cursor));
    await useClickUp(client);
    const progress = /** @type {string[]} */ ([]);
    await call(client, "clickup_task_list", { list_id: "Sprint 12", all: true }, { onprogress: (step) => progress.push(step.message ?? "") });
    assert.match(progress[0], /^page 1/);

    await workTheQueue(await connect(t, overHTTP(board.cursor)), "Direct");
    await assert.rejects(connect(t, overHTTP({ url: board.cursor.url, headers: clickup.cursor.headers })), { code: 401 });
  });

  // With auto, the bridge speaks revision 2026-07-28 to the server.
  for (const protocol of ["legacy", "auto"]) {
    test(`mcp-remote, ${protocol}`, async (t) => {
      const [, name, ...args] = board.desktop.args; // as npx would run it
      await workTheQueue(await connect(t, overStdio(installed(name), [...args, "--protocol", protocol], board.desktop.env)), `Bridge ${protocol}`);
    });
  }

  // The other scenarios need the tool's own sample tools, prompts and resources, or capabilities that we do not advertise.
  for (const scenario of ["server-initialize", "ping", "tools-list", "prompts-list", "dns-rebinding-protection"]) {
    test(`conformance: ${scenario}`, async (t) => {
      const url = await withHeaders(t, (scenario === "prompts-list" ? board : clickup).cursor);
      const { stdout } = await run(installed("conformance"), ["server", "--url", url, "--scenario", scenario], { env, cwd: home });
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    });
  }
});
