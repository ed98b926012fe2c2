import { once } from "node:events";
import { type ClientRequest, request } from "node:http";
import { writeMark } from "../../src/gateway/recall/mark.ts";
import { workerProject } from "../../src/gateway/worker/project.ts";
import { type BuiltWorker, buildWorker, startWorkerd } from "./servers.ts";
import { results } from "./table.ts";
import { conversationOf, post } from "./traffic.ts";

const WORKER_MB = 128;
const STEPS = 10;
/** Just inside a Worker's default limits. */
const LARGEST_BYTES = 10_400_000;
/** So many conversations fill the cache, and all the room for requests under way that the largest leaves. */
const FILLING_STREAMS = 18;
/** Each time 4 MB have been allocated, V8 collects everything and prints what is left, in the middle of a request too. */
const V8_FLAGS = [
  "--gc-global",
  "--max-semi-space-size=4",
  "--no-concurrent-array-buffer-sweeping",
  "--trace-gc",
  "--trace-gc-verbose",
];
const COLLECTION = /All spaces, +used: +(\d+) KB.*?External memory reported: +(\d+) KB/gs;
/** V8's trace leaves WebAssembly's memory out, so each line of the log is followed by it. */
const KERNEL_PROBE = `
  const memories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...given) { super(...given); memories.push(this.exports.memory); }
  };
  const { log } = console;
  console.log = (line) => log(line, "Kernel memory:", memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0));`;

type Load = (url: string) => Promise<unknown>;

/** The most that the heap and the array buffers held together, and the kernel's memory, in MB. */
async function peakUnder(worker: BuiltWorker, upstream: string, load: Load): Promise<number> {
  const output: string[] = [];
  const server = await startWorkerd(worker, upstream, { v8Flags: V8_FLAGS, output });
  await load(server.url).finally(server.stop);
  const trace = output.join("");
  const held = Array.from(trace.matchAll(COLLECTION), ([, heap, buffers]) => 1024 * (Number(heap) + Number(buffers)));
  const kernel = Array.from(trace.matchAll(/Kernel memory: ([1-9]\d*)/g), ([, bytes]) => Number(bytes));
  if (held.length === 0 || kernel.length === 0) throw new Error("workerd's trace has no figures for memory");
  return (Math.max(...held) + Math.max(...kernel)) / 1e6;
}

async function compacted(url: string, body: readonly Buffer[]): Promise<void> {
  const { status } = await post(url, body);
  if (status !== "compacted") throw new Error(`A request was not compacted (${status})`);
}

function atOnce<Result>(count: number, start: (at: number) => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({ length: count }, (_none, at) => start(at)));
}

/** Its answer never ends, so the gateway holds on to the request. */
async function openStream(url: string, body: readonly Buffer[]): Promise<ClientRequest> {
  const call = request(`${url}/v1/messages`, { method: "POST", agent: false }).end(Buffer.concat(body));
  const [response] = await once(call, "response");
  if (response.statusCode !== 200) throw new Error(`A stream was answered ${response.statusCode}`);
  response.on("error", () => undefined).resume();
  return call;
}

/** A request for a summary may pass `maxBodyBytes`, and a recall makes a new instance search and copy the history. */
function summaryAfterRecall(body: readonly Buffer[]): Buffer[] {
  const call = { id: "toolu_1", input: { query: "invoice" }, piecesAfter: 0, callsBefore: 0 };
  const mark = { type: "redacted_thinking", data: writeMark({ nonce: "n", round: 1, calls: [call] }) };
  const request = JSON.parse(String(Buffer.concat(body)));
  request.messages.push(
    { role: "assistant", content: [mark, { type: "text", text: "Done." }] },
    { role: "user", content: "Write a summary. Serial 2." },
  );
  return [Buffer.from(JSON.stringify(request))];
}

/** Rules that name files, outside Latin-1, which costs the most for its size. */
function prose(bytes: number, lines: number): Buffer[] {
  const [linesEach, usersLines] = [200, 20];
  const messages = Array.from({ length: 2 * Math.floor(lines / (linesEach + usersLines)) }, (_none, at) => ({
    role: at % 2 ? "assistant" : "user",
    content: Array.from({ length: at % 2 ? linesEach : usersLines }, (_nothing, line) =>
      `Never → touch src/f${at}_${line}.ts`.padEnd(bytes / lines - 4, " word"),
    ).join("\n"),
  }));
  const last = { role: "user", content: "Serial 1" };
  return [Buffer.from(JSON.stringify({ model: "claude-test", messages: [...messages, last] }))];
}

/** Each call's command changes, reads and checks a file of its own. */
function shellCalls(bytes: number, calls: number): Buffer[] {
  const ids = Array.from({ length: calls }, (_none, at) => `call${at}`);
  const commandOf = (id: string): string => `rm ${id}.js; cat ${id}.ts; npm test -- ${id}`;
  const content = "→".padEnd(bytes / calls - 200, " word");
  const messages = [
    { role: "user", content: "Serial 1" },
    {
      role: "assistant",
      content: ids.map((id) => ({ type: "tool_use", id, name: "Bash", input: { command: commandOf(id) } })),
    },
    { role: "user", content: ids.map((id) => ({ type: "tool_result", tool_use_id: id, content })) },
    { role: "assistant", content: "Done." },
    { role: "user", content: "Serial 2" },
  ];
  return [Buffer.from(JSON.stringify({ model: "claude-test", messages }))];
}

/** One result in JSON, whose lines the limit on lines doesn't see. */
function escapedLines(bytes: number): Buffer[] {
  const content = JSON.stringify({ stdout: "invoice\n".concat("1\n".repeat(bytes / 4)), exitCode: 1 });
  const messages = [
    { role: "user", content: "Serial 1" },
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "shell", input: { command: "npm test" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content }] },
    { role: "assistant", content: "Done." },
    { role: "user", content: "Go on." },
  ];
  return [Buffer.from(JSON.stringify({ model: "claude-test", messages }))];
}

export async function benchIsolate(_gateway: BuiltWorker, upstream: string): Promise<string> {
  const worker = await buildWorker("probed", KERNEL_PROBE + workerProject({ version: "0" }).get("src/index.js"));
  const usual = conversationOf(1_000_000);

  async function talk(url: string, conversation: number): Promise<void> {
    const serials: number[] = [];
    while (serials.push(serials.length + 1) <= STEPS) await compacted(url, usual(conversation, serials));
  }
  function whenFull(body: readonly Buffer[]): Load {
    return async (url) => {
      const streams = await atOnce(FILLING_STREAMS, (at) => openStream(url, usual(at, [])));
      await compacted(url, body);
      for (const stream of streams) stream.destroy();
    };
  }
  const loads: Record<string, Load> = {
    "16 conversations of 1 MB": (url) => atOnce(16, (at) => talk(url, at)),
    "60 new ones at once": (url) => atOnce(60, (at) => post(url, usual(at, [1]))),
    "Full, then 10 MB with a recall": whenFull(summaryAfterRecall(conversationOf(LARGEST_BYTES)(99, [1]))),
    "Full, then 8 MB in long lines": whenFull(prose(8_000_000, 11_000)),
    "Full, then 8 MB in short lines": whenFull(prose(8_000_000, 200_000)),
    "Full, then 8 MB in 4,500 calls": whenFull(shellCalls(8_000_000, 4500)),
    "Full, then 4 MB of escapes with a recall": whenFull(summaryAfterRecall(escapedLines(4_000_000))),
  };
  const rows: [string, number][] = [];
  for (const [name, load] of Object.entries(loads)) rows.push([name, await peakUnder(worker, upstream, load)]);
  return results(["In a Worker", "Peak, MB"], rows, {
    [`each fits in ${WORKER_MB} MB`]: rows.every(([, peak]) => peak < WORKER_MB),
  });
}
