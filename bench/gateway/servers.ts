import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { workerProject } from "../../src/gateway/worker/project.ts";
import { bundleWorker, type WorkerModule } from "../../test/gateway/support/workerd.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A process that listens on loopback. */
export interface Server {
  readonly url: string;
  /** Resident memory now, at its highest, or for the program's own code, in MB. It is read from /proc, so this needs Linux. */
  memory(field: "VmRSS" | "VmHWM" | "RssFile"): number;
  stop(): Promise<void>;
}

async function watch(child: ChildProcess, announcer: Readable): Promise<Server> {
  const exited = once(child, "close");
  const [announcement] = await Promise.race([once(announcer, "data"), exited]);
  const port = /(?:127\.0\.0\.1|"port"):(\d+)/.exec(String(announcement))?.[1];
  if (port === undefined) throw new Error(`A server didn't start: ${announcement}`);
  return {
    url: `http://127.0.0.1:${port}`,
    memory(field) {
      const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
      return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

function startNode(script: string, ...args: string[]): Promise<Server> {
  const child = spawn(process.execPath, [script, ...args], { cwd: ROOT, stdio: ["ignore", "ignore", "pipe"] });
  return watch(child, child.stderr);
}

export function startServe(upstream: string): Promise<Server> {
  return startNode("dist/cli/main.js", "serve", "--upstream", upstream, "--port", "0");
}

export function startPlainProxy(upstream: string): Promise<Server> {
  return startNode("bench/gateway/plain-proxy.mjs", upstream);
}

/** A folder inside the package, from where the package's own name resolves. */
const scratch = mkdtempSync(join(ROOT, "bench", ".scratch-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export interface BuiltWorker {
  readonly folder: string;
  readonly modules: readonly WorkerModule[];
}

/** Without `source`, the Worker that `init worker` writes. */
export async function buildWorker(name: string, source?: string): Promise<BuiltWorker> {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "entry.js"), source ?? workerProject({ version: "0" }).get("src/index.js") ?? "");
  const modules = await bundleWorker(join(folder, "entry.js"));
  for (const { path, contents } of modules) writeFileSync(join(folder, path), contents);
  return { folder, modules };
}

export interface Tracing {
  readonly v8Flags: readonly string[];
  /** Takes what workerd prints. */
  readonly output: string[];
}

/** workerd alone, since Miniflare's own Workers would hide both the time and the memory. */
export function startWorkerd({ folder, modules }: BuiltWorker, upstream: string, tracing?: Tracing): Promise<Server> {
  const embedded = modules.map(({ type, path }) => {
    return `(name = "${path.slice(1)}", ${type === "ESModule" ? "esModule" : "wasm"} = embed "${path.slice(1)}")`;
  });
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      v8Flags = ${JSON.stringify(tracing?.v8Flags ?? [])},
      sockets = [(name = "http", address = "127.0.0.1:0", service = "main")],
      services = [
        (name = "upstream", external = (address = "${new URL(upstream).host}", http = ())),
        (name = "main", worker = (modules = [${embedded}], compatibilityDate = "2026-04-01",
          globalOutbound = "upstream", bindings = [(name = "UPSTREAM", text = "${upstream}")]))]);`;
  writeFileSync(join(folder, "config.capnp"), config);
  const binary: string = createRequire(import.meta.resolve("miniflare"))("workerd").default;
  const child = spawn(binary, ["serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", tracing ? "pipe" : "ignore", "inherit", "pipe"],
  });
  child.stdout?.on("data", (text) => tracing?.output.push(String(text)));
  return watch(child, child.stdio[3] as Readable);
}
