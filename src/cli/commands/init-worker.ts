import { createRequire } from "node:module";
import type { Command } from "commander";
import * as z from "zod/mini";
import { option, optionsSchema } from "../../options.ts";
import { addFlags, readFlags } from "../flags.ts";
import { note } from "../terminal.ts";

const workerFlags = z.object({
  upstream: option(z.string(), "The provider's base URL, such as https://api.anthropic.com"),
  trigger: optionsSchema.shape.trigger,
  budget: optionsSchema.shape.budget,
  fog: option(z.boolean(), "Keep the fog ledger, in a Durable Object"),
});

async function initWorker(directory: string, _flags: unknown, command: Command): Promise<void> {
  const flags = readFlags(command, workerFlags);
  const { version } = createRequire(import.meta.url)("../../../package.json");
  const { workerProject } = await import("../../gateway/worker/project.ts");
  const { writeProject } = await import("../../gateway/node/write-project.ts");
  writeProject(directory, workerProject({ ...flags, version }));
  const first = flags.upstream === undefined ? "set UPSTREAM in wrangler.jsonc, then " : "";
  note(`Wrote a Worker project to ${directory}. There, ${first}run: npm install && npm run deploy`);
}

export function addInitWorkerCommand(init: Command): void {
  const command = init
    .command("worker")
    .description("Write a Cloudflare Worker project that runs the gateway")
    .argument("[directory]", "Where to write it", "context-ledger-gateway");
  addFlags(command, workerFlags).action(initWorker);
}
