// Each real host is given our server with its own `mcp add`. It loads the tools and completes calls.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { hosts, newUser } from "./hosts.js";
import { serveMCP } from "./servers.js";

const flags = ["--demo", "--toolset", "api,work"];
const prompt = "Look at the sprint, then take a task.";

/**
 * @type {{host: import("./hosts.js").Host, stdio: string[], http: (url: string, token: string) => string[], ask: string[]}[]}
 * stdio and http are the arguments of `mcp add`, and ask those of a run that may call our tools.
 */
const usages = [
  {
    host: hosts.claude,
    stdio: ["clickup", "--", "clickup-cli", "mcp", "serve", ...flags],
    http: (url, token) => ["--transport", "http", "clickup", url, "--header", `Authorization: Bearer ${token}`],
    ask: ["--print", prompt, "--allowedTools", "mcp__clickup"],
  },
  {
    host: hosts.codex,
    stdio: ["clickup", "--", "clickup-cli", "mcp", "serve", ...flags],
    http: (url) => ["clickup", "--url", url, "--bearer-token-env-var", "TEAM_TOKEN"],
    ask: ["exec", "--skip-git-repo-check", "-c", "mcp_servers.clickup.required=true", "-c", 'mcp_servers.clickup.default_tools_approval_mode="approve"', prompt],
  },
  {
    host: hosts.gemini,
    stdio: ["--scope", "user", "clickup", "clickup-cli", "--", "mcp", "serve", ...flags],
    http: (url, token) => ["--scope", "user", "--transport", "http", "clickup", url, "--header", `Authorization: Bearer ${token}`],
    ask: ["--skip-trust", "--prompt", prompt, "--allowed-mcp-server-names", "clickup"],
  },
];

/** @param {import("./servers.js").Endpoint} endpoint */
async function toolsAt({ url, headers }) {
  const client = new Client({ name: "clickcrew-checks", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const { tools } = await client.listTools();
  await client.close();
  assert.ok(tools.length > 100, `only ${tools.length} tools`);
  return tools.map((tool) => tool.name);
}

describe("hosts", { concurrency: 2, timeout: 900_000 }, () => {
  for (const { host, stdio, http, ask } of usages) {
    for (const transport of ["stdio", "HTTP"]) {
      test(`${host.name} loads our tools and calls them over ${transport}`, async (t) => {
        const { run, model, env, project } = await newUser(t, host, [
          { call: "clickup_task_list", input: { list_id: "Sprint 12" } }, // answers with an array
          { call: "claim_next_task", input: { list: "Agent queue" } }, // with an object
          { call: "clickup_task_list", input: { list_id: "Nowhere" } }, // with an error
          { say: "I have a task." },
        ]);
        const { cursor: endpoint, stop } = await serveMCP(flags, { env, cwd: project });
        t.after(stop);
        env.TEAM_TOKEN = endpoint.headers.Authorization.replace("Bearer ", "");
        env.ENABLE_TOOL_SEARCH = "false"; // or Claude Code would show its model only the tools that it searches for

        await run(host.name, "mcp", "add", ...(transport === "stdio" ? stdio : http(endpoint.url, env.TEAM_TOKEN)));
        assert.match(await run(host.name, ...ask), /I have a task/);

        assert.match(model.results[0], /Rotate the staging credentials/);
        assert.match(model.results[1], /claim_id/);
        assert.match(model.results[2], /Sprint 12/);
        const missing = (await toolsAt(endpoint)).filter((name) => !model.tools.some((offered) => offered?.endsWith(name)));
        assert.deepEqual(missing, [], "the tools that the model was not offered");
      });
    }
  }
});
