import { createRequire } from "node:module";
import { type BuiltWorker, buildWorker, startWorkerd } from "../../gateway/servers.ts";
import { FIRST_COUNTS, importing, type Runtime, raceStarts } from "./runtime.ts";
import { serve } from "./serve.ts";

// The clock moves only on I/O, so each reading follows a request to an empty page.
const SUITE = `${importing("runSuite", "suite/suite.ts")}
  export default { async fetch(request, { UPSTREAM }) {
    const clock = async () => (await (await fetch(UPSTREAM)).text(), performance.now());
    return Response.json(await runSuite(library, await request.text(), clock));
  } };`;

export async function openWorkerd(): Promise<Runtime> {
  const emptyPage = await serve(new Map());
  const suite = await buildWorker("suite", SUITE);

  /** Starts a Worker for one request. The time runs from the launch. */
  async function ask(worker: BuiltWorker, body: string): Promise<{ answer: string; milliseconds: number }> {
    const start = performance.now();
    const server = await startWorkerd(worker, emptyPage.url);
    try {
      const response = await fetch(server.url, { method: "POST", body });
      if (!response.ok) throw new Error(`The benchmark's Worker answered ${response.status}`);
      return { answer: await response.text(), milliseconds: performance.now() - start };
    } finally {
      await server.stop();
    }
  }

  return {
    name: "workerd",
    version: createRequire(import.meta.resolve("miniflare"))("workerd").version,
    async load() {
      const starts: Record<string, () => Promise<number>> = {};
      const sources = Object.entries({ empty: "const tokens = () => 0;", ...FIRST_COUNTS });
      for (const [index, [name, source]] of sources.entries()) {
        const entry = `${source} export default { fetch: () => Response.json(tokens()) };`;
        const worker = await buildWorker(`load-${index}`, entry);
        starts[name] = async () => (await ask(worker, "")).milliseconds;
      }
      const { empty = 0, ...times } = await raceStarts(starts, 5);
      return Object.fromEntries(Object.entries(times).map(([name, time]) => [name, time - empty]));
    },
    suite: async (body) => JSON.parse((await ask(suite, body)).answer),
    close: async () => emptyPage.close(),
  };
}
