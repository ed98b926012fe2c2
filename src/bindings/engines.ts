import type { Engine, EngineName } from "./engine.ts";
import { createJsEngine } from "./js/engine.ts";

let js: Engine | undefined;

export function getEngine(_name: EngineName = "wasm"): Engine {
  js ??= createJsEngine();
  return js;
}
