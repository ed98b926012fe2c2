import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, it } from "vitest";
import { PATHS, paddedRequest } from "./support/bodies.ts";
import { logLines, RUNTIMES } from "./support/runtimes.ts";
import { raw, startUpstream } from "./support/upstream.ts";

const LARGE = Buffer.from(JSON.stringify(paddedRequest("anthropic", 800_000)));
const OTHER = JSON.stringify(paddedRequest("anthropic", 300_000));
/** Longer than an upload may be silent, and shorter than another request waits. */
const LONG_MS = 7000;
const PATIENT = { timeout: 20_000 };

describe.concurrent.each(RUNTIMES)("an upload that takes all the room, in %s", (_name, start) => {
  async function begin({ onTestFinished }, options = {}) {
    const upstream = await startUpstream();
    const gateway = await start({ upstream: upstream.url, maxMemoryBytes: 2_000_000, ...options });
    const headers = { "content-length": LARGE.length };
    const upload = request(gateway.url + PATHS.anthropic, { method: "POST", headers, agent: false });
    onTestFinished(async () => {
      upload.destroy();
      await Promise.all([gateway.stop(), upstream.close()]);
    });
    const status = new Promise((resolve) => upload.on("response", (answer) => resolve(answer.resume().statusCode)));
    upload.on("error", () => undefined).write(LARGE.subarray(0, 100_000));
    const held = async () => String((await raw(gateway.url, "/context-ledger/metrics")).bytes);
    while (!(await held()).includes(`in_flight_bytes ${LARGE.length}`)) await sleep(20);
    const postOther = async () => (await raw(gateway.url, PATHS.anthropic, { body: OTHER })).status;
    return { upstream, gateway, upload, status, postOther };
  }

  it("gives it up if it stalls while another waits, and no part of it goes upstream", async (test) => {
    const { upstream, gateway, status, postOther } = await begin(test);
    test.expect([await postOther(), await status]).toEqual([200, 503]);
    test.expect(upstream.seen).toHaveLength(1);
    await test.expect.poll(() => logLines(gateway).filter(({ reason }) => reason === "busy"), PATIENT).toHaveLength(1);
  });

  it("gives it up if it only trickles", async (test) => {
    const { upload, status, postOther } = await begin(test);
    const trickle = setInterval(() => upload.write(" ".repeat(500)), 250);
    test.onTestFinished(() => clearInterval(trickle));
    test.expect([await postOther(), await status]).toEqual([200, 503]);
  });

  it("keeps it while its bytes still come", async (test) => {
    const { upload, status, postOther } = await begin(test);
    const other = postOther();
    for (let at = 100_000; at < 800_000; at += 100_000) {
      await sleep(LONG_MS / 7);
      upload.write(LARGE.subarray(at, at + 100_000));
    }
    upload.end(LARGE.subarray(800_000));
    test.expect(await status).toBe(200);
    await other;
  });

  it.for(["destroy", "resetAndDestroy"])("is logged as the client's leaving after %s", async (close, test) => {
    const { gateway, upload } = await begin(test);
    upload.socket[close]();
    const lines = () => logLines(gateway).filter(({ route }) => route === "anthropic");
    await test.expect.poll(lines, PATIENT).toMatchObject([{ httpStatus: 499, broken: "hung-up" }]);
  });

  it.for([
    ["nobody waits", {}],
    ["the gateway only measures", { shadow: true }],
  ])("may pause where %s", async ([, options], test) => {
    const { upstream, upload, status, postOther } = await begin(test, options);
    const other = options.shadow && postOther();
    await sleep(LONG_MS);
    upload.end(LARGE.subarray(100_000));
    test.expect(await status).toBe(200);
    await other;
    test.expect(upstream.seen).toHaveLength(options.shadow ? 2 : 1);
  });
});
