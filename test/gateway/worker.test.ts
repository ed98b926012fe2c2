import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { cli } from "../support/cli.ts";
import { generateConversation } from "../support/conversation.ts";
import { toRequest } from "../support/requests.ts";
import { longRequest, PATHS } from "./support/bodies.ts";
import { scaffoldWorker } from "./support/runtimes.ts";
import { stubbedGateway } from "./support/stub.ts";
import { open, raw, startUpstream } from "./support/upstream.ts";
import { bundleWorker, startWorker } from "./support/workerd.ts";

const PATIENT = { timeout: 20_000 };

let upstream: Awaited<ReturnType<typeof startUpstream>>;
beforeAll(async () => {
  upstream = await startUpstream();
});
afterAll(() => upstream.close());

describe("init worker", () => {
  function emptyFolder() {
    const folder = mkdtempSync(join(tmpdir(), "worker-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return folder;
  }

  it("writes nothing if one of its files is there", async () => {
    const folder = emptyFolder();
    writeFileSync(join(folder, "README.md"), "Mine");
    expect(await cli("init", "worker", folder)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/README.md exists/),
    });
    expect([readdirSync(folder), readFileSync(join(folder, "README.md"), "utf8")]).toEqual([["README.md"], "Mine"]);
  });

  it.each([
    ["--upstream", "nowhere"],
    ["--trigger", "10", "--budget", "20"],
  ])("writes nothing for a bad %s", async (...flags) => {
    const folder = emptyFolder();
    expect((await cli("init", "worker", folder, ...flags)).stderr).toContain(`Invalid option "${flags[0]?.slice(2)}"`);
    expect(readdirSync(folder)).toEqual([]);
  });

  it("makes a Worker that won't start until it has an upstream", async () => {
    const { folder, modules } = await scaffoldWorker();
    await expect(startWorker(folder, modules)).rejects.toThrow('Invalid option "upstream"');
  });
});

it("takes back the memory of a request that workerd drops, and not that of a slow one", async () => {
  const { folder, modules } = await scaffoldWorker("--upstream", upstream.url);
  const worker = await startWorker(folder, modules);
  onTestFinished(worker.stop);
  onTestFinished(() => upstream.reset());
  const answers = [];
  upstream.reset((response) => answers.push(response));
  const held = async () =>
    Number(/^context_ledger_in_flight_bytes (\d+)/m.exec((await raw(worker.url, "/context-ledger/metrics")).bytes)[1]);
  const body = JSON.stringify({ ...longRequest(), stream: true });
  const clients = [];
  for (const count of [1, 2]) {
    clients.push(open(worker.url, PATHS.anthropic, { body }).on("error", () => undefined));
    await vi.waitFor(() => expect(answers).toHaveLength(count), PATIENT);
  }
  const both = await held();
  clients[1].destroy();
  answers[1].writeHead(200, { "content-type": "text/event-stream" }).end("data: {}\n\n");
  await vi.waitFor(async () => expect(await held()).toBe(both / 2), PATIENT);
  // Without renewal the older lease would have lapsed first, and the other by now.
  await new Promise((resolve) => setTimeout(resolve, 2000));
  expect(await held()).toBe(both / 2);
  clients[0].destroy();
}, 60_000);

describe("the fog ledger in a Durable Object", () => {
  const headers = { "x-context-ledger-token": "door-token" };
  const secrets = { CONTEXT_LEDGER_TOKEN: "door-token" };
  const scaffold = (...flags: string[]) =>
    scaffoldWorker("--upstream", upstream.url, "--trigger", "6000", "--budget", "3000", ...flags);

  it("is off unless asked for", async () => {
    const { folder, modules } = await scaffold();
    const worker = await startWorker(folder, modules, secrets);
    onTestFinished(worker.stop);
    expect((await raw(worker.url, "/context-ledger/fog", { headers })).status).toBe(404);
  });

  it("holds the rows that Node would write, once each, across retries and a restart", async () => {
    const turns = generateConversation({ steps: 70 });
    const requests = turns.flatMap(({ role }, at) =>
      role === "agent" ? [toRequest("anthropic", turns.slice(0, at))] : [],
    );
    let expected = "";
    const fogSink = (row: object) => {
      expected += `${JSON.stringify(row)}\n`;
    };
    const onNode = stubbedGateway({ fogSink });
    for (const request of requests) await onNode.post(request);
    expect(expected.split("\n").length).toBeGreaterThan(3);

    const { folder, modules } = await scaffold("--fog");
    for (const _start of ["first", "after a restart"]) {
      const worker = await startWorker(folder, modules, secrets);
      try {
        for (const request of requests.flatMap((request) => [request, request]))
          await raw(worker.url, PATHS.anthropic, { headers, body: JSON.stringify(request) });
        const rows = async () => String((await raw(worker.url, "/context-ledger/fog", { headers })).bytes);
        await vi.waitFor(async () => expect(await rows()).toBe(expected), PATIENT);
        expect((await raw(worker.url, "/context-ledger/fog")).status).toBe(401);
      } finally {
        await worker.stop();
      }
    }
  });

  it("answers before the write ends, and logs a write that fails afterwards", async () => {
    const { folder } = await scaffold("--fog");
    const entry = join(folder, "src/index.js");
    // This object fails a write, but only once the test has read the ledger.
    const stuck = `export class FogLedger {
      gate = Promise.withResolvers();
      async fetch({ method }) {
        if (method === "GET") this.gate.resolve();
        await this.gate.promise;
        return new Response(null, { status: 500 });
      }
    }`;
    writeFileSync(entry, readFileSync(entry, "utf8").replace(/^export \{ FogLedger.*$/m, stuck));
    const worker = await startWorker(folder, await bundleWorker(entry), secrets);
    onTestFinished(worker.stop);

    const answer = await raw(worker.url, PATHS.anthropic, { headers, body: JSON.stringify(longRequest()) });
    expect([answer.status, answer.headers["x-context-ledger-status"]]).toEqual([200, "compacted"]);
    expect(worker.output()).not.toContain("not written");
    expect((await raw(worker.url, "/context-ledger/fog", { headers })).status).toBe(500);
    await vi.waitFor(() => expect(worker.output()).toContain("not written to the fog ledger"), PATIENT);
  });
});
