import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { Json } from "../requests.ts";
import { eventMessage, isSigned } from "./aws.ts";
import { type Bill, errorBody, OUTPUT_TOKENS, RENDERERS, type Reply, type WireFormat } from "./replies.ts";
import { signatureAfter, validate } from "./validate.ts";

export interface Received {
  format: WireFormat;
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** Out of its wrapper, where the route has one. */
  body: Json;
  /** Why it was refused. */
  problems: string[];
  bill?: Bill;
}

export interface MockProviderOptions {
  /** What the model says to an accepted request. */
  reply?: (request: Received) => Reply | Promise<Reply>;
  /** Longer requests overflow. Here a token is four characters of the body. */
  windowTokens?: number;
  /** Awaited before each event of a stream, so that a test can hold one back. */
  beforeEvent?: (index: number) => unknown;
  /** Bills what a request shares with the one before it as read from a cache. */
  caches?: boolean;
}

const ROUTES: [RegExp, WireFormat][] = [
  [/\/messages(?:\/count_tokens)?$|[rR]awPredict$|\/invoke(?:-with-response-stream)?$/, "anthropic"],
  [/\/chat\/completions$/, "openai-chat"],
  [/\/responses(?:\/input_tokens|\/compact)?$/, "openai-responses"],
  [/:(?:generateContent|streamGenerateContent|countTokens)$/, "gemini"],
  [/\/(?:converse(?:-stream)?|count-tokens)$/, "bedrock"],
  [/\/api\/chat$/, "ollama"],
];

function sendJson(response: ServerResponse, status: number, body: Json) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function receive(format: WireFormat, request: IncomingMessage, text: string): Received {
  const { url: path = "", headers } = request;
  try {
    const whole = JSON.parse(text);
    const body = whole.request ?? whole.generateContentRequest ?? whole.input?.converse ?? whole;
    const problems = validate(format, body);
    if (text.includes("ContextLedger1")) problems.push("The request holds a mark of the gateway's");
    if (path.startsWith("/model/") && !headers.authorization?.startsWith("Bearer ") && !isSigned(request, text))
      problems.push("The request signature we calculated does not match");
    if (path.endsWith(":countTokens") && whole.tools) problems.push('Unknown name "tools"');
    return { format, path, headers, text, body, problems };
  } catch {
    return { format, path, headers, text, body: undefined, problems: ["The body is not a valid request"] };
  }
}

/** The prompt in the order in which a cache reads it. Moving a cache mark, or a string becoming a block, is no change. */
export function promptOf({
  tools,
  toolConfig,
  system,
  instructions,
  systemInstruction,
  messages,
  input,
  contents,
}: Json): string[] {
  const plain = (key: string, value: Json) => {
    if (key === "cache_control" || value === null) return undefined;
    if (key === "content" && typeof value === "string") return value ? [{ text: value, type: "text" }] : undefined;
    return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  };
  const preamble = [tools, toolConfig?.tools, system, instructions, systemInstruction];
  return [preamble, ...(messages ?? contents ?? input)].map((entry) => JSON.stringify(entry, plain));
}

function streamOf({ format, path }: Received): [string, (event: Json, index: number) => string | Buffer, string?] {
  const json = JSON.stringify;
  if (format === "ollama") return ["application/x-ndjson", (event) => `${json(event)}\n`];
  if (format === "gemini" && !path.includes("alt=sse"))
    return ["application/json", (event, index) => `${index ? "\r\n,\r\n" : "["}${json(event, null, 2)}`, "\r\n]"];
  if (!path.startsWith("/model/"))
    return [
      "text/event-stream",
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : json(event)}\n\n`,
    ];
  return [
    "application/vnd.amazon.eventstream",
    (event) =>
      format === "bedrock"
        ? eventMessage(...(Object.entries(event)[0] as [string, Json]))
        : eventMessage("chunk", { bytes: Buffer.from(json(event)).toString("base64") }),
  ];
}

/** Every wire provider on one loopback port. Give `url` to Anthropic's client and `url + "/v1"` to OpenAI's. */
export async function startMockProvider(options: MockProviderOptions = {}) {
  const { reply = () => ({ text: "Done." }), windowTokens = Number.POSITIVE_INFINITY, beforeEvent, caches } = options;
  const requests: Received[] = [];
  let cached: string[] = [];

  function billFor({ format, body }: Received, inputTokens: number): Bill {
    if (!caches || format === "ollama") return { inputTokens, outputTokens: OUTPUT_TOKENS, read: 0, written: 0 };
    const prompt = promptOf(body);
    const shared = prompt.findIndex((entry, at) => entry !== cached[at]);
    const read = Math.floor((inputTokens * prompt.slice(0, shared).join().length) / prompt.join().length);
    cached = prompt;
    const written = format === "anthropic" || format === "bedrock" ? Math.max(0, inputTokens - read - 3) : 0;
    return { inputTokens, outputTokens: OUTPUT_TOKENS, read, written };
  }

  async function answer(received: Received, route: string, response: ServerResponse) {
    const { format, body, problems } = received;
    const inputTokens = Math.ceil(received.text.length / 4);
    if (problems[0]) return sendJson(response, 400, errorBody(format, problems[0]));
    if (/count.?tokens|input_tokens/i.test(route))
      return sendJson(response, 200, { input_tokens: inputTokens, inputTokens, totalTokens: inputTokens });
    if (inputTokens > windowTokens) {
      const message = `prompt is too long: ${inputTokens} tokens > ${windowTokens} maximum`;
      problems.push(message);
      return sendJson(response, 400, errorBody(format, message, "context_length_exceeded"));
    }
    const said = await reply(received);
    if (said.error) return sendJson(response, said.error.status, errorBody(format, said.error.message));
    received.bill = billFor(received, said.inputTokens ?? inputTokens);
    const rendered = RENDERERS[format](said, {
      ...received.bill,
      model: body.model,
      signature: signatureAfter(format, body),
    });
    const wrap = (value: Json) => (route.includes("v1internal:") ? { response: value, traceId: "1" } : value);
    if (!(body.stream ?? (format === "ollama" || /stream/i.test(route))))
      return sendJson(response, 200, wrap(rendered.body));

    const [type, frame, closing] = streamOf(received);
    response.writeHead(200, { "content-type": type });
    for (const [index, event] of rendered.events.slice(0, said.breaksAt).entries()) {
      await beforeEvent?.(index);
      response.write(frame(wrap(event), index));
    }
    if (said.breaksAt === undefined) response.end(closing);
    else response.write("", () => response.destroy());
  }

  const server = createServer(async (request, response) => {
    const [route = ""] = (request.url ?? "").split("?");
    const format = ROUTES.find(([pattern]) => pattern.test(route))?.[1];
    if (!format || request.method !== "POST") return sendJson(response, 404, { error: { message: "Not found" } });
    const received = receive(format, request, await readText(request).catch(() => ""));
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
