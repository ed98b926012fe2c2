import { gzipSync } from "node:zlib";
import { median } from "../measure.ts";
import { type BuiltWorker, buildWorker, startWorkerd } from "./servers.ts";
import { results } from "./table.ts";
import { conversationOf, post } from "./traffic.ts";

const ROUNDS = 15;

const EMPTY = "export default { fetch: () => new Response() };";
const TIKTOKEN = `import { Tiktoken } from "js-tiktoken/lite";
  import ranks from "js-tiktoken/ranks/o200k_base";
  const encoding = new Tiktoken(ranks);
  export default { fetch: async (request) => Response.json(encoding.encode(await request.text()).length) };`;

const smallBody = conversationOf(2000)(0, [0]);

/** From launching workerd until it has answered anything, and until it has answered a small conversation too. */
async function timeStart(worker: BuiltWorker, upstream: string): Promise<{ ready: number; counted: number }> {
  const started = performance.now();
  const server = await startWorkerd(worker, upstream);
  await (await fetch(`${server.url}/context-ledger/health`)).arrayBuffer();
  const ready = performance.now() - started;
  const counted = ready + (await post(server.url, smallBody)).milliseconds;
  await server.stop();
  return { ready, counted };
}

export async function benchStart(gateway: BuiltWorker, upstream: string): Promise<string> {
  const workers = [await buildWorker("empty", EMPTY), gateway, await buildWorker("tiktoken", TIKTOKEN)];
  const rounds: { ready: number; counted: number }[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push([]);
    for (const worker of workers) rounds[round]?.push(await timeStart(worker, upstream));
  }
  const overEmpty = (worker: number, until: "ready" | "counted"): number =>
    median(rounds.map((times) => Number(times[worker]?.[until]) - Number(times[0]?.[until])));
  const kilobytes = (worker: number): number =>
    gzipSync(Buffer.concat(workers[worker]?.modules.map(({ contents }) => contents) ?? [])).length / 1000;
  const row = (name: string, at: number): (string | number)[] => [
    name,
    kilobytes(at),
    overEmpty(at, "ready"),
    overEmpty(at, "counted"),
  ];

  const titles = ["Worker", "Gzipped, kB", "Started, ms", "First request counted, ms"];
  return results(titles, [row("Gateway", 1), row("js-tiktoken alone", 2)], {
    "a bundle of at most 1.5 MB gzipped": kilobytes(1) <= 1500,
    "a start in a tenth of js-tiktoken's time": overEmpty(1, "ready") <= overEmpty(2, "ready") / 10,
  });
}
