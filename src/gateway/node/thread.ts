import { parentPort, workerData } from "node:worker_threads";
import { free } from "../../buffers.ts";
import type { Job } from "../job.ts";
import { Memo } from "../memo.ts";
import { createPreparer } from "../prepare.ts";
import { settle } from "../settings.ts";

const settings = settle(workerData);
const memo = new Memo(settings.cacheBytes);
memo.share(true);
const prepare = createPreparer(settings, memo);

parentPort?.on("message", async (job: Job) => {
  const result = await prepare(job);
  if (!("payload" in result)) parentPort?.postMessage(result);
  // The other thread has the original already.
  else if (result.payload === job.original) parentPort?.postMessage({ ...result, payload: undefined });
  else parentPort?.postMessage(result, [result.payload.bytes.buffer]);
  free(job.original.bytes.buffer);
});
