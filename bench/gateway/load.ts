import { median } from "../measure.ts";
import { type BuiltWorker, type Server, startPlainProxy, startServe, startWorkerd } from "./servers.ts";
import { results } from "./table.ts";
import { type BodyMaker, conversationOf, post } from "./traffic.ts";

const CLIENTS = 16;
const PAIRS = 5;
/** By this request every conversation has been seen. */
const FIRST_WARM = 100;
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
  readonly warmPerSecond: number;
  /** The median resident memory in the second quarter of the run, and in the last. */
  readonly early: number;
  readonly late: number;
}

async function drive({ start, status, isCold, requests }: Run, bodyOf: BodyMaker): Promise<Figures> {
  const server = await start();
  const times: number[] = [];
  const memory: number[] = [];
  let sent = 0;
  let warmFrom = 0;

  async function client(own: number): Promise<void> {
    const serials: number[] = [];
    while (sent < requests) {
      const serial = ++sent;
      serials.push(serial);
      const outcome = await post(server.url, bodyOf(isCold ? serial : own, serials)).catch(String);
      if (typeof outcome !== "string" && outcome.echoed === String(serial) && outcome.status === status)
        times.push(outcome.milliseconds);
      else console.error(`Lost request ${serial}:`, outcome);
      if (memory.push(server.memory("VmRSS")) === FIRST_WARM) warmFrom = performance.now();
    }
  }
  const started = performance.now();
  const ended = await Promise.all(Array.from({ length: CLIENTS }, (_none, own) => client(own)))
    .then(() => performance.now())
    .finally(server.stop);
  times.sort((a, b) => a - b);
  return {
    lost: requests - times.length,
    p50: median(times),
    p99: times[Math.ceil(times.length * 0.99) - 1] ?? Number.NaN,
    perSecond: (requests * 1000) / (ended - started),
    warmPerSecond: ((requests - FIRST_WARM) * 1000) / (ended - warmFrom),
    early: median(memory.slice(requests / 4, requests / 2)),
    late: median(memory.slice(-requests / 4)),
  };
}

async function driveEach(runs: readonly Run[], bodyOf: BodyMaker): Promise<(Run & Figures)[]> {
  const measured: (Run & Figures)[] = [];
  for (const run of runs) {
    console.error(`Loading: ${run.name}`);
    measured.push({ ...run, ...(await drive(run, bodyOf)) });
  }
  return measured;
}

type Pair = [plain: Run & Figures, serve: Run & Figures];

function speedOf([plain, serve]: Pair): number {
  return serve.perSecond / plain.perSecond;
}

export async function benchLoad(gateway: BuiltWorker, upstream: string): Promise<string> {
  const bodyOf = conversationOf(1_000_000);
  const [status, requests] = ["compacted", 1200];
  const compared: Run[] = [
    { name: "Plain proxy", start: () => startPlainProxy(upstream), requests },
    { name: "`serve`, 16 conversations", start: () => startServe(upstream), status, requests },
  ];
  const others: Run[] = [
    // The first quarter has to fill the cache, or filling it would count as growth.
    { name: "`serve`, each one new", start: () => startServe(upstream), status, requests: 600, isCold: true },
    { name: "workerd, 16 conversations", start: () => startWorkerd(gateway, upstream), status, requests },
  ];
  const pairs: Pair[] = [];
  while (pairs.length < PAIRS) pairs.push((await driveEach(compared, bodyOf)) as Pair);
  pairs.sort((a, b) => speedOf(a) - speedOf(b));
  const middle = pairs[PAIRS >> 1] as Pair;
  const measured = [...middle, ...(await driveEach(others, bodyOf))];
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
  const [plain, serve] = middle;
  const [speed, memory] = [speedOf(middle), serve.late / plain.late];
  const range = [pairs[0], pairs.at(-1)].map((pair) => speedOf(pair as Pair).toFixed(2)).join(" to ");
  const warm = median(pairs.map(([one, other]) => other.warmPerSecond / one.warmPerSecond)).toFixed(2);
  return results(titles, rows, {
    [`at least ${LEAST_SPEED_RATIO} of the plain proxy's requests a second (${speed.toFixed(2)}, in runs of ${range}; ${warm} after the first ${FIRST_WARM})`]:
      speed >= LEAST_SPEED_RATIO,
    [`at most ${MOST_MEMORY_RATIO} times its memory (${memory.toFixed(2)})`]: memory <= MOST_MEMORY_RATIO,
    "nothing is lost": [...gateways, ...pairs.flat()].every(({ lost }) => lost === 0),
    "memory grows by under a tenth": gateways.every(({ early, late }) => late < early * MOST_GROWTH),
  });
}
