import { MOST_MEMORY_BYTES } from "#kernel";
import type { Engine, EngineName } from "./engine.ts";
import { createJsEngine } from "./js/engine.ts";
import { createWasmEngine } from "./wasm/engine.ts";
import { loadKernel } from "./wasm/module.ts";

const engines: Partial<Record<EngineName, Engine>> = {};

function create(name: EngineName): Engine {
  if (name === "js") return createJsEngine();
  const kernel = loadKernel();
  return kernel === undefined ? getEngine("js") : createWasmEngine(kernel, MOST_MEMORY_BYTES);
}

/** Where WebAssembly can't run, asking for "wasm" gives the JS engine. The engine's `name` says which it is. */
export function getEngine(name: EngineName = "wasm"): Engine {
  engines[name] ??= create(name);
  return engines[name];
}
