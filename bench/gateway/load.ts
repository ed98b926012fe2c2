import { median } from "../measure.ts";
import { type BuiltWorker, type Server, startPlainProxy, startServe, startWorkerd } from "./servers.ts";
import { results } from "./table.ts";
import { type BodyMaker, conversationOf, post } from "./traffic.ts";

const CLIENTS = 16;
const MOST_GROWTH = 1.1;
const LEAST_SPEED_RATIO = 0.6;
const MOST_MEMORY_RATIO = 1.8;

interface Run {
  readonly name: string;
  readonly start: () => Promise<Server>;
  readonly requests: number;
  /** The status that each answer must carry. */
  readonly status?: string;
  /** Whether each request is of a conversation that the gateway has never seen. */
  readonly isCold?: boolean;
}

interface Figures {
  readonly lost: number;
  readonly p50: number;
  readonly p99: number;
  readonly perSecond: number;
  /** The median resident memory in the second quarter of the run, and in the last. */
  readonly early: number;
  readonly late: number;
}

async function drive({ start, status, isCold, requests }: Run, bodyOf: BodyMaker): Promise<Figures> {
  const server = await start();
  const times: number[] = [];
  const memory: number[] = [];
  let sent = 0;

  async function client(own: number): Promise<void> {
    const serials: number[] = [];
    while (sent < requests) {
      const serial = ++sent;
      serials.push(serial);
      const outcome = await post(server.url, bodyOf(isCold ? serial : own, serials)).catch(String);
      if (typeof outcome !== "string" && outcome.echoed === String(serial) && outcome.status === status)
        times.push(outcome.milliseconds);
      else console.error(`Lost request ${serial}:`, outcome);
      memory.push(server.memory("VmRSS"));
    }
  }
  const started = performance.now();
  await Promise.all(Array.from({ length: CLIENTS }, (_none, own) => client(own))).finally(server.stop);
  times.sort((a, b) => a - b);
  return {
    lost: requests - times.length,
    p50: median(times),
    p99: times[Math.ceil(times.length * 0.99) - 1] ?? Number.NaN,
    perSecond: (requests * 1000) / (performance.now() - started),
    early: median(memory.slice(requests / 4, requests / 2)),
    late: median(memory.slice(-requests / 4)),
  };
}

export async function benchLoad(gateway: BuiltWorker, upstream: string): Promise<string> {
  const bodyOf = conversationOf(1_000_000);
  const [status, requests] = ["compacted", 1200];
  const runs: Run[] = [
    { name: "Plain proxy", start: () => startPlainProxy(upstream), requests },
    { name: "`serve`, 16 conversations", start: () => startServe(upstream), status, requests },
    { name: "`serve`, each one new", start: () => startServe(upstream), status, requests: 240, isCold: true },
    { name: "workerd, 16 conversations", start: () => startWorkerd(gateway, upstream), status, requests },
  ];
  const measured: (Run & Figures)[] = [];
  for (const run of runs) {
    console.error(`Loading: ${run.name}`);
    measured.push({ ...run, ...(await drive(run, bodyOf)) });
  }
  const titles = ["1 MB each", "Requests", "Lost", "p50, ms", "p99, ms", "Per second", "Early, MB", "Late, MB"];
  const rows = measured.map(({ name, requests, lost, p50, p99, perSecond, early, late }) => [
    name,
    requests,
    lost,
    p50,
    p99,
    perSecond,
    early,
    late,
  ]);
  const gateways = measured.slice(1);
  const [plain, serve] = measured as [Run & Figures, Run & Figures];
  const [speed, memory] = [serve.perSecond / plain.perSecond, serve.late / plain.late];
  return results(titles, rows, {
    [`at least ${LEAST_SPEED_RATIO} of the plain proxy's requests a second (${speed.toFixed(2)})`]:
      speed >= LEAST_SPEED_RATIO,
    [`at most ${MOST_MEMORY_RATIO} times its memory (${memory.toFixed(2)})`]: memory <= MOST_MEMORY_RATIO,
    "nothing is lost": gateways.every(({ lost }) => lost === 0),
    "memory grows by under a tenth": gateways.every(({ early, late }) => late < early * MOST_GROWTH),
  });
}
