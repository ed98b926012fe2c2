import { once } from "node:events";
import { request } from "node:http";
import { type BuiltWorker, type Server, startPlainProxy, startServe } from "./servers.ts";
import { results } from "./table.ts";
import { conversationOf, post } from "./traffic.ts";

const STREAMS = 8;
const MOST_P99_MS = 250;

/** The p99 and the longest of the gaps between the chunks of others' streams, while the load lasts. */
async function gapsUnder(server: Server, load: (url: string) => Promise<unknown>): Promise<[number, number]> {
  const gaps: number[] = [];
  const calls = Array.from({ length: STREAMS }, () =>
    request(`${server.url}/v1/messages`, { method: "POST", agent: false }).end(
      '{"messages":[{"role":"user","content":"Talk."}]}',
    ),
  );
  for (const [response] of await Promise.all(calls.map((call) => once(call, "response")))) {
    let last = performance.now();
    response.on("error", () => undefined);
    response.on("data", () => {
      gaps.push(performance.now() - last);
      last = performance.now();
    });
  }
  await load(server.url);
  for (const call of calls) call.destroy();
  await server.stop();
  gaps.sort((a, b) => a - b);
  return [gaps[Math.ceil(gaps.length * 0.99) - 1] ?? Number.NaN, gaps.at(-1) ?? Number.NaN];
}

export async function benchStalls(_gateway: BuiltWorker, upstream: string): Promise<string> {
  const [large, usual] = [conversationOf(24_000_000), conversationOf(1_000_000)];
  const loads = {
    "one new request of 24 MB": (url: string) => post(url, large(0, [1])),
    "60 new requests of 1 MB at once": (url: string) =>
      Promise.all(Array.from({ length: 60 }, (_none, at) => post(url, usual(at, [1])))),
  };
  const rows: [string, number, ...number[]][] = [];
  for (const [name, load] of Object.entries(loads))
    rows.push([
      name,
      ...(await gapsUnder(await startServe(upstream), load)),
      (await gapsUnder(await startPlainProxy(upstream), load))[0],
    ]);
  return results(["Gaps during", "p99, ms", "Longest, ms", "Plain proxy's p99, ms"], rows, {
    [`a p99 under ${MOST_P99_MS} ms`]: rows.every(([, p99]) => p99 < MOST_P99_MS),
  });
}
