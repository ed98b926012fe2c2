// npx tsx bench/gateway/overflow.ts LOG… Replays logs through a default gateway, as a client that never compacts.
import { createGateway } from "../../src/gateway/index.ts";
import { countTokens } from "../../src/index.ts";
import { readLog } from "../../src/node/read-log.ts";
import { asRecord } from "../../src/transcript/json.ts";
import { argumentValues } from "../../src/transcript/pointer.ts";
import type { Message } from "../../src/transcript/transcript.ts";
import type { Call, Turn } from "../../test/support/conversation.ts";
import { toRequest } from "../../test/support/requests.ts";
import { results } from "./table.ts";

const CHAT = { format: "openai-chat", path: "/v1/chat/completions" } as const;
const MODELS = [
  { name: "32k, of unknown name", model: "local", window: 32_768, ratio: 1, output: 4096, ...CHAT },
  {
    name: "200k, counting 1.71",
    model: "claude-opus-4-7",
    window: 200_000,
    ratio: 1.71,
    output: 32_000,
    format: "anthropic",
    path: "/v1/messages",
  },
  { name: "400k", model: "gpt-5", window: 400_000, ratio: 1, output: 128_000, ...CHAT },
] as const;

/** The whole log as one history, without the harness's own summaries. */
function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [{ role: "user", text: "Begin." }];
  const calls = new Map<string, Call>();
  for (const { role, parts } of messages.filter((message) => !message.compaction && message.role !== "system")) {
    if (role === "assistant" && !(turns.at(-1)?.role === "agent" && calls.size > 0))
      turns.push({ role: "agent", calls: [] });
    const last = turns.at(-1);
    for (const part of parts) {
      if (part.type === "text" && role === "user") turns.push({ role, text: part.text });
      else if (part.type === "text" && last?.role === "agent") last.text = (last.text ?? "") + part.text;
      else if (part.type === "call" && last?.role === "agent") {
        const input = typeof part.input === "string" ? { input: part.input } : asRecord(part.input);
        calls.set(part.id, { id: part.id, name: part.name, input, result: "(no result)" });
        last.calls.push(calls.get(part.id) as Call);
      } else if (part.type === "result") {
        Object.assign(calls.get(part.callId) ?? {}, { result: part.text });
        calls.delete(part.callId);
      }
    }
  }
  return turns.filter((turn) => turn.text?.trim() || (turn.role === "agent" && turn.calls.length > 0));
}

async function replay(
  turns: readonly Turn[],
  { model, window, ratio, output, format, path }: (typeof MODELS)[number],
): Promise<number[]> {
  let [requests, refused, reached] = [0, 0, 0];
  const gateway = createGateway({
    upstream: "http://upstream.invalid",
    log: false,
    async fetch(_url, { body }) {
      const tokens = Math.round(ratio * countTokens(argumentValues(await new Response(body).json()).join("\n")));
      if (tokens + output <= window) return Response.json({});
      refused++;
      const message = `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens.`;
      return Response.json({ error: { message } }, { status: 400 });
    },
  });
  const { messages: leading, ...head } = { ...toRequest(format, []), model, max_tokens: output };
  const chunks = [Buffer.from(JSON.stringify({ ...head, messages: leading }).slice(0, -2))];
  for (const [at, turn] of turns.entries()) {
    if (turn.role === "agent" && at > 0) {
      const body = Buffer.concat([...chunks, Buffer.from("]}")]);
      const response = await gateway.fetch(new Request(`http://gateway.invalid${path}`, { method: "POST", body }));
      requests++;
      if (!response.ok) reached++;
      if (!response.ok)
        console.error(
          model,
          at,
          response.headers.get("x-context-ledger-status"),
          response.headers.get("x-context-ledger-reason"),
        );
    }
    const entries = JSON.stringify(toRequest(format, [turn]).messages.slice(leading.length)).slice(1, -1);
    chunks.push(Buffer.from(at + leading.length > 0 ? `,${entries}` : entries));
  }
  return [requests, refused, reached];
}

const logs = await Promise.all(process.argv.slice(2).map(async (path) => turnsOf((await readLog(path)).messages)));
const rows: [string, ...number[]][] = [];
for (const model of MODELS) {
  let sums = [0, 0, 0];
  for (const turns of logs) sums = (await replay(turns, model)).map((count, at) => count + (sums[at] ?? 0));
  rows.push([model.name, ...sums]);
}
const titles = ["Model", "Requests", "Refused upstream", "Reached the client"];
console.log(results(titles, rows, { "no overflow reaches the client": rows.every((row) => row[3] === 0) }));
