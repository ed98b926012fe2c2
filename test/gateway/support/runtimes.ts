import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { getRequestListener } from "@hono/node-server";
import { createGateway, type GatewayOptions } from "../../../src/gateway/index.ts";
import { installedPackage } from "../../support/packed.ts";
import { bundleWorker, type RunningWorker, startWorker } from "./workerd.ts";

export type Running = RunningWorker;

/** The packed command, in a process of its own. */
export async function startServe({ apiKey, token, ...options }: GatewayOptions) {
  const { command, project } = await installedPackage();
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : [`--${name}`, typeof value === "string" ? value : JSON.stringify(value)],
  );
  const env = { PATH: process.env.PATH, CONTEXT_LEDGER_API_KEY: apiKey, CONTEXT_LEDGER_TOKEN: token };
  const child = spawn(command, ["serve", "--port", "0", ...flags], { cwd: project, env });
  const exited = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  await Promise.race([once(child.stderr, "data"), exited]);
  const url = /listening on (\S+)/.exec(output)?.[1];
  if (url === undefined) throw new Error(output);
  async function stop() {
    child.kill("SIGKILL");
    await exited;
  }
  return { url, child, exited, output: () => output, stop };
}

/** What the packed `init worker` writes, inside the project that has the package installed. */
export async function scaffoldWorker(...flags: string[]) {
  const { command, project } = await installedPackage();
  const folder = mkdtempSync(join(project, "worker-"));
  await promisify(execFile)(command, ["init", "worker", folder, ...flags]);
  return { folder, modules: await bundleWorker(join(folder, "src/index.js")) };
}

let usualWorker: ReturnType<typeof scaffoldWorker> | undefined;

async function startWorkerd({ upstream, apiKey, token, ...options }: GatewayOptions) {
  usualWorker ??= scaffoldWorker();
  const { folder, modules } = await usualWorker;
  const variables = {
    UPSTREAM: upstream,
    OPTIONS: options,
    CONTEXT_LEDGER_API_KEY: apiKey,
    CONTEXT_LEDGER_TOKEN: token,
  };
  return startWorker(folder, modules, variables);
}

/** The handler in someone's own Node server, where it calls upstream with Node's `fetch`. */
async function startHandler(options: GatewayOptions) {
  let output = "";
  const log = (entry: object) => {
    output += `${JSON.stringify(entry)}\n`;
  };
  const listener = getRequestListener(createGateway({ ...options, log }).fetch, { overrideGlobalObjects: false });
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  async function stop() {
    server.closeAllConnections();
    await once(server.close(), "close");
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, output: () => output, stop };
}

export const PACKED: [string, (options: GatewayOptions) => Promise<Running>][] = [
  ["serve", startServe],
  ["workerd", startWorkerd],
];

export const RUNTIMES: typeof PACKED = [...PACKED, ["the handler on Node", startHandler]];

export function logLines(running: Running) {
  return (running.output().match(/^\{"time".*$/gm) ?? []).map((line) => JSON.parse(line));
}
