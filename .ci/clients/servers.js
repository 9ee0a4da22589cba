// The servers that the tests start, all on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

export const binary = process.env.CLICKUP_CLI ?? assert.fail("CLICKUP_CLI is not set: start the tests with .ci/clients/run");

/** @typedef {{url: string, headers: Record<string, string>}} Endpoint */

/**
 * serveMCP starts our HTTP server, which prints a first token, and reads its set-up snippets as a person would.
 * @param {string[]} flags
 * @param {{env: Record<string, string>, cwd: string}} options
 * @returns {Promise<{cursor: Endpoint, desktop: {args: string[], env: Record<string, string>}, stop: () => Promise<void>}>}
 */
export async function serveMCP(flags, options) {
  const child = spawn(binary, ["mcp", "serve", "--http", "localhost:0", ...flags], options);
  let said = "";
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => /mcp-remote.*\n/.test((said += text)) && resolve(null));
    }
    child.on("close", () => reject(new Error(`the server ended: ${said}`)));
  });
  const [cursor, desktop] = [...said.matchAll(/\{"mcpServers".*/g)].map(([line]) => JSON.parse(line).mcpServers.clickcrew);
  async function stop() {
    assert.deepEqual(child.kill("SIGTERM") && (await once(child, "exit")), [0, null], "the server was still up, and stopped cleanly");
  }
  return { cursor, desktop, stop };
}

/**
 * listen serves on a free port of loopback until the test ends, and returns the URL.
 * @param {import("node:test").TestContext} t
 * @param {import("node:http").Server} server
 */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}
