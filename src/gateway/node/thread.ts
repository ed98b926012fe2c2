import { parentPort, workerData } from "node:worker_threads";
import type { Job } from "../job.ts";
import { createPreparer } from "../prepare.ts";
import { settle } from "../settings.ts";

const prepare = createPreparer(settle(workerData));

parentPort?.on("message", async (job: Job) => {
  const result = await prepare(job);
  // The other thread has the original already.
  parentPort?.postMessage(
    "payload" in result && result.payload === job.original ? { ...result, payload: undefined } : result,
  );
});
