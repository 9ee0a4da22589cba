// A model that follows a script, on loopback. It speaks enough of Anthropic's, OpenAI's and Google's APIs for their CLIs.
import http from "node:http";
import { json } from "node:stream/consumers";

import { listen } from "./servers.js";

/**
 * A turn calls the tool whose name ends with `call`, says something, or is refused by the API.
 * @typedef {{call: string, input: object | string} | {say: string} | {refuse: "invalid" | "limit"}} Turn
 */

/** @typedef {{name: string, namespace?: string}} Tool */

/**
 * @typedef {object} Dialect
 * @property {RegExp} path
 * @property {(request: any) => Tool[]} tools The tools that a request offers.
 * @property {(request: any) => unknown[]} results What the calls so far have returned.
 * @property {(tool: Tool, input: object | string, id: string) => object[]} call The events of a tool call.
 * @property {(text: string) => object[]} say The events of an answer.
 * @property {object} invalid The body of a 400.
 * @property {(reset: number) => {headers?: Record<string, string>, body: object}} limit A 429 that ends at a Unix time.
 */

/** What every turn claims to have used. */
export const usage = { input: 100, cached: 40, output: 10 };
export const invalid = "The scripted model refuses this request.";

/** @type {(block: object, delta: object, stop_reason: string) => object[]} */
const anthropicMessage = (block, delta, stop_reason) => [
  {
    type: "message_start",
    message: {
      id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "claude-sonnet-4-5", content: [],
      usage: { input_tokens: usage.input - usage.cached, cache_read_input_tokens: usage.cached, output_tokens: 1 },
    },
  },
  { type: "content_block_start", index: 0, content_block: block },
  { type: "content_block_delta", index: 0, delta },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
  { type: "message_stop" },
];

/** @type {Dialect} */
const anthropic = {
  path: /\/v1\/messages(\?|$)/,
  tools: (request) => request.tools ?? [],
  results: (request) => request.messages.flatMap((/** @type {any} */ m) => m.content).filter((/** @type {any} */ b) => b.type === "tool_result"),
  call: ({ name }, input, id) =>
    anthropicMessage({ type: "tool_use", id, name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }, "tool_use"),
  say: (text) => anthropicMessage({ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
  invalid: { type: "error", error: { type: "invalid_request_error", message: invalid } },
  limit: (reset) => ({
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(reset),
      "anthropic-ratelimit-unified-representative-claim": "seven_day",
    },
    body: { type: "error", error: { type: "rate_limit_error", message: "This request would exceed your account's rate limit." } },
  }),
};

/** @type {(item: object) => object[]} */
const openAIResponse = (item) => [
  { type: "response.created", response: { id: "resp_1" } },
  { type: "response.output_item.done", item },
  {
    type: "response.completed",
    response: {
      id: "resp_1",
      usage: {
        input_tokens: usage.input, input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output, total_tokens: usage.input + usage.output,
      },
    },
  },
];

/** @type {Dialect} */
const openAI = {
  path: /\/responses$/,
  tools: (request) =>
    (request.tools ?? []).flatMap((/** @type {any} */ tool) => tool.tools?.map((/** @type {Tool} */ { name }) => ({ name, namespace: tool.name })) ?? tool),
  results: (request) => request.input.filter((/** @type {any} */ item) => item.type?.endsWith("_output")),
  call: ({ name, namespace }, input, call_id) =>
    openAIResponse(typeof input === "string"
      ? { type: "custom_tool_call", call_id, name, namespace, input }
      : { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(input) }),
  say: (text) => openAIResponse({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
  invalid: { error: { type: "invalid_request_error", message: invalid } },
  limit: (reset) => ({ body: { error: { type: "usage_limit_reached", plan_type: "plus", resets_at: reset } } }),
};

/** @type {(part: object) => object[]} */
const googleCandidate = (part) => [{
  candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
  usageMetadata: {
    promptTokenCount: usage.input, cachedContentTokenCount: usage.cached,
    candidatesTokenCount: usage.output, totalTokenCount: usage.input + usage.output,
  },
}];

/** @type {Dialect} */
const google = {
  path: /:streamGenerateContent/,
  tools: (request) => (request.tools ?? []).flatMap((/** @type {any} */ group) => group.functionDeclarations ?? []),
  results: (request) => request.contents.flatMap((/** @type {any} */ c) => c.parts).filter((/** @type {any} */ part) => part.functionResponse),
  call: ({ name }, args) => googleCandidate({ functionCall: { name, args } }),
  say: (text) => googleCandidate({ text }),
  invalid: { error: { code: 400, status: "INVALID_ARGUMENT", message: invalid } },
  limit(reset) {
    const minutes = Math.round((reset - Date.now() / 1000) / 60);
    const message = `You have exhausted your capacity on this model. Your quota will reset after ${Math.floor(minutes / 60)}h${minutes % 60}m0s.`;
    const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "QUOTA_EXHAUSTED", domain: "cloudcode-pa.googleapis.com" }];
    return { body: { error: { code: 429, status: "RESOURCE_EXHAUSTED", message, details } } };
  },
};

/**
 * startModel serves a script until the test ends. The number of tool results in a request says which turn is next.
 * @param {import("node:test").TestContext} t
 * @param {Turn[]} script
 */
export async function startModel(t, script) {
  const model = {
    url: "",
    /** When a usage limit ends, as a Unix time: on the minute, 27 hours from now. */
    reset: Math.floor(Date.now() / 60_000 + 27 * 60) * 60,
    /** The latest request, and from it the names of the tools and the results of the calls. */
    request: "",
    tools: /** @type {string[]} */ ([]),
    results: /** @type {string[]} */ ([]),
  };

  /** @type {(dialect: Dialect, request: unknown) => {status: number, headers?: object, body: object} | object[]} */
  function answer(dialect, request) {
    const tools = dialect.tools(request);
    if (tools.length === 0) return dialect.say("Fine."); // a request on the side, such as for a title

    model.request = JSON.stringify(request);
    model.tools = tools.map((tool) => tool.name);
    model.results = dialect.results(request).map((result) => JSON.stringify(result));
    const turn = script[model.results.length];
    if ("say" in turn) return dialect.say(turn.say);
    if ("refuse" in turn) return turn.refuse === "limit" ? { status: 429, ...dialect.limit(model.reset) } : { status: 400, body: dialect.invalid };
    const tool = tools.find(({ name }) => name?.endsWith(turn.call));
    return tool ? dialect.call(tool, turn.input, `call_${model.results.length}`) : dialect.say(`I was not offered ${turn.call}.`);
  }

  const server = http.createServer(async (request, response) => {
    const dialect = [anthropic, openAI, google].find(({ path }) => path.test(request.url ?? ""));
    const reply = dialect && request.method === "POST" ? answer(dialect, await json(request)) : { status: 404, body: {} };
    if (!Array.isArray(reply)) {
      response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers }).end(JSON.stringify(reply.body));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(reply.map((event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  model.url = await listen(t, server);
  return model;
}
