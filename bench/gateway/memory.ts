import { type BuiltWorker, type Server, startServe, startWorkerd } from "./servers.ts";
import { results } from "./table.ts";
import { conversationOf, post } from "./traffic.ts";

const ROUNDS = 3;

/** The request is a new process's first, so building the token tables and compiling the code count against it. */
async function measure(
  start: () => Promise<Server>,
  body: readonly Buffer[],
): Promise<[number, number, number, number]> {
  const server = await start();
  try {
    const idle = server.memory("VmRSS");
    const code = server.memory("RssFile");
    const { status, echoed, milliseconds } = await post(server.url, body);
    if (status !== "compacted" || echoed !== "1") throw new Error(`The request was not compacted (${status})`);
    const peak = server.memory("VmHWM");
    // Pages of the runtime's executable are read in as they are first used. They are not the request's.
    return [peak - idle - (server.memory("RssFile") - code), idle, peak, milliseconds];
  } finally {
    await server.stop();
  }
}

export async function benchMemory(gateway: BuiltWorker, upstream: string): Promise<string> {
  const body = conversationOf(8_000_000)(1, [1]);
  const starts = { "`serve`": () => startServe(upstream), workerd: () => startWorkerd(gateway, upstream) };
  const rows: [string, number, ...number[]][] = [];
  for (const [name, start] of Object.entries(starts)) {
    let worst = await measure(start, body);
    for (let round = 1; round < ROUNDS; round++) {
      const figures = await measure(start, body);
      if (figures[0] > worst[0]) worst = figures;
    }
    rows.push([name, ...worst]);
  }
  return results(["One 8 MB request", "Needs, MB", "Idle, MB", "Peak, MB", "ms"], rows, {
    "an 8 MB request needs under 100 MB": rows.every(([, needed]) => needed < 100),
  });
}
