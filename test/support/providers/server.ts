import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { Json } from "../requests.ts";
import { errorBody, RENDERERS, type Reply, type WireFormat } from "./replies.ts";
import { signatureAfter, validate } from "./validate.ts";

export interface Received {
  format: WireFormat;
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  body: Json;
  /** Why it was refused. */
  problems: string[];
}

export interface MockProviderOptions {
  /** What the model says to an accepted request. */
  reply?: (request: Received) => Reply | Promise<Reply>;
  /** Longer requests overflow. Here a token is four characters of the body. */
  windowTokens?: number;
  /** Awaited before each event of a stream, so that a test can hold one back. */
  beforeEvent?: (index: number) => unknown;
}

const ROUTES: [RegExp, WireFormat][] = [
  [/\/messages(?:\/count_tokens)?$/, "anthropic"],
  [/\/chat\/completions$/, "openai-chat"],
  [/\/responses$/, "openai-responses"],
  [/:(?:generateContent|streamGenerateContent)$/, "gemini"],
];

function sendJson(response: ServerResponse, status: number, body: Json) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function receive(format: WireFormat, path: string, headers: IncomingHttpHeaders, text: string): Received {
  try {
    const body = JSON.parse(text);
    return { format, path, headers, text, body, problems: validate(format, body) };
  } catch {
    return { format, path, headers, text, body: undefined, problems: ["The body is not a valid request"] };
  }
}

/** All four wire providers on one loopback port. Give `url` to Anthropic's client and `url + "/v1"` to OpenAI's. */
export async function startMockProvider(options: MockProviderOptions = {}) {
  const { reply = () => ({ text: "Done." }), windowTokens = Number.POSITIVE_INFINITY, beforeEvent } = options;
  const requests: Received[] = [];

  async function answer(received: Received, route: string, response: ServerResponse) {
    const { format, body, problems } = received;
    const inputTokens = Math.ceil(received.text.length / 4);
    if (problems[0]) return sendJson(response, 400, errorBody(format, problems[0]));
    if (route.endsWith("/count_tokens")) return sendJson(response, 200, { input_tokens: inputTokens });
    if (inputTokens > windowTokens) {
      const message = `prompt is too long: ${inputTokens} tokens > ${windowTokens} maximum`;
      problems.push(message);
      return sendJson(response, 400, errorBody(format, message, "context_length_exceeded"));
    }
    const said = await reply(received);
    const context = { model: body.model, inputTokens: said.inputTokens ?? inputTokens };
    const rendered = RENDERERS[format](said, { ...context, signature: signatureAfter(format, body) });
    if (!body.stream && !route.endsWith(":streamGenerateContent")) return sendJson(response, 200, rendered.body);

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [index, event] of rendered.events.entries()) {
      await beforeEvent?.(index);
      const name = event.type ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const [route = ""] = path.split("?");
    const format = ROUTES.find(([pattern]) => pattern.test(route))?.[1];
    if (!format || request.method !== "POST") return sendJson(response, 404, { error: { message: "Not found" } });
    const received = receive(format, path, request.headers, await readText(request).catch(() => ""));
    requests.push(received);
    await answer(received, route, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
