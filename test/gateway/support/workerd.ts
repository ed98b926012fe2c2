import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { build, type Plugin } from "esbuild";
import { parse } from "jsonc-parser";
import { Miniflare } from "miniflare";

export interface WorkerModule {
  readonly type: "ESModule" | "CompiledWasm";
  readonly path: string;
  readonly contents: Uint8Array<ArrayBuffer>;
}

export interface RunningWorker {
  readonly url: string;
  /** All that it has printed. */
  output(): string;
  stop(): Promise<void>;
}

/** Bundles a Worker with the settings that Wrangler uses for the project of `init worker`. WebAssembly stays a module of its own. */
export async function bundleWorker(entry: string): Promise<WorkerModule[]> {
  const modules: WorkerModule[] = [];
  const keepWasm: Plugin = {
    name: "wasm",
    setup: (bundler) =>
      bundler.onResolve({ filter: /\.wasm$/ }, ({ path, resolveDir }) => {
        const contents = new Uint8Array(readFileSync(resolve(resolveDir, path)));
        modules.push({ type: "CompiledWasm", path: `/${basename(path)}`, contents });
        return { path: `./${basename(path)}`, external: true };
      }),
  };
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    logLevel: "error",
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    plugins: [keepWasm],
  });
  return [
    { type: "ESModule", path: "/index.js", contents: new Uint8Array(outputFiles[0]?.contents ?? []) },
    ...modules,
  ];
}

/** Runs the modules in workerd, configured by the project's wrangler.jsonc, on a socket with nothing in front. */
export async function startWorker(
  project: string,
  modules: WorkerModule[],
  variables: object = {},
): Promise<RunningWorker> {
  const config = parse(readFileSync(join(project, "wrangler.jsonc"), "utf8"));
  const objects: { name: string; class_name: string }[] = config.durable_objects?.bindings ?? [];
  let output = "";
  const miniflare = new Miniflare({
    modules,
    modulesRoot: "/",
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    bindings: JSON.parse(JSON.stringify({ ...config.vars, ...variables })),
    durableObjects: Object.fromEntries(
      objects.map(({ name, class_name: className }) => [
        name,
        { className, useSQLite: config.migrations[0].new_sqlite_classes.includes(className) },
      ]),
    ),
    durableObjectsPersist: join(project, ".wrangler"),
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    host: "127.0.0.1",
    cf: false,
    handleRuntimeStdio(stdout: Readable, stderr: Readable) {
      for (const stream of [stdout, stderr])
        stream.on("data", (text) => {
          output += text;
        });
    },
  });
  try {
    return {
      url: (await miniflare.unsafeGetDirectURL()).origin,
      output: () => output,
      stop: () => miniflare.dispose(),
    };
  } catch (error) {
    await miniflare.dispose().catch(() => undefined);
    throw new Error(`The Worker didn't start: ${output}`, { cause: error });
  }
}
