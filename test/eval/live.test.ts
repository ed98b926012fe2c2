import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { evaluate } from "../../src/eval/index.ts";
import { complete } from "../../src/eval/live/client.ts";
import { countCorrect } from "../../src/eval/live/probes.ts";
import { use } from "../fog/support.ts";
import { FILES, log, SMALL } from "./support.ts";

type Reply = string | { status: number; body?: string } | undefined;

/** A chat endpoint on loopback. It leaves a request hanging where `reply` gives nothing. */
async function endpoint(reply: (prompt: string) => Reply) {
  const received: { url?: string; key?: string; model?: string; prompt: string }[] = [];
  const server = createServer(async (request, response) => {
    const { model, messages } = JSON.parse(await text(request));
    received.push({ url: request.url, key: request.headers.authorization, model, prompt: messages[0].content });
    const said = reply(messages[0].content);
    if (typeof said === "string") response.end(JSON.stringify({ choices: [{ message: { content: said } }] }));
    else if (said) response.writeHead(said.status, { "retry-after": "0", location: "/elsewhere" }).end(said.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
}

it("summarises in each mode, asks the same probes, and scores the answers", async () => {
  const { url, received } = await endpoint((prompt) => {
    if (!prompt.startsWith("<notes>")) return prompt.startsWith("<history>") ? "Long notes." : "Short notes.";
    if (prompt.includes("Long notes.")) return "1. tax_rules\n2) `late_fees`.py\n3. credit_notes";
    return prompt.includes("Short notes.") ? "1. tax_rules\n2. credit_notes\n3. unknown" : "No idea.";
  });
  const model = { url: `${url}/v1/`, name: "mock", apiKey: "test-key", cases: 1 };
  const evaluation = await evaluate({ ...SMALL, logs: [log("a"), log("b")], model });
  expect(evaluation.live?.modes).toMatchObject([
    { mode: "packet", probes: 3, correct: 0, inputTokens: 0 },
    { mode: "augment", probes: 3, correct: 3 },
    { mode: "replace", probes: 3, correct: 1 },
  ]);
  expect(received).toMatchObject(Array(5).fill({ url: "/v1/chat/completions", key: "Bearer test-key", model: "mock" }));
  const questions = new Set(received.flatMap(({ prompt }) => prompt.split("</notes>").slice(1)));
  expect([...questions]).toEqual([expect.not.stringMatching(/tax_rules|late_fees|credit_notes/)]);
  expect(JSON.stringify(evaluation)).not.toContain("test-key");
});

it("masks a call's secret argument in the probes too", async () => {
  const { url, received } = await endpoint(() => "Notes.");
  const { input } = log("a");
  const upload = use("upload", { file: FILES[0], password: "Xk9mQ2vLp8Zr4Tn7" });
  const history = [...input.slice(0, 5), ...upload, ...input.slice(5)];
  await evaluate({ ...SMALL, logs: [{ name: "a", input: history }], model: { url } });
  expect(received[0].prompt).toContain("billing/____.py [masked]");
  expect(JSON.stringify(received)).not.toContain("Xk9mQ2vLp8Zr4Tn7");
});

it("lists failed calls without their bodies, and stops asking an endpoint that is down", async () => {
  const { url, received } = await endpoint(() => ({ status: 401, body: "private words" }));
  const { failures } = await evaluate({ ...SMALL, logs: ["a", "b", "c"].map((name) => log(name)), model: { url } });
  expect(received).toHaveLength(6);
  expect(failures.map(({ reason }) => reason)).toEqual([
    ...Array(6).fill("The model's endpoint answered with status 401"),
    "It stopped after 6 failed runs in a row",
  ]);
});

it("doesn't let the packet pass for an empty summary", async () => {
  const { url } = await endpoint(() => "");
  const { failures } = await evaluate({ ...SMALL, logs: [log("a")], model: { url } });
  expect(failures.map(({ method }) => method)).toEqual(["augment", "replace"]);
});

it("retries a busy endpoint, and follows no redirect", async () => {
  const replies: Reply[] = [{ status: 429 }, "Hello", { status: 307 }, { status: 200, body: "<html>" }, undefined];
  const { url } = await endpoint(() => replies.shift());
  expect(await complete({ url }, "Hi")).toBe("Hello");
  await expect(complete({ url }, "Hi")).rejects.toThrow("status 307");
  await expect(complete({ url }, "Hi")).rejects.toThrow("gave no chat completion");
  await expect(complete({ url, timeoutMs: 50 }, "Hi")).rejects.toThrow("didn't answer in time");
});

it("gives nothing for a list of guesses", () => {
  const probes = [{ question: "", answer: "tax_rules" }];
  expect(countCorrect(`1. ${"some_other_name, ".repeat(9)}tax_rules`, probes)).toBe(0);
});
