import type { PluginOptions } from "./options.ts";
import { startVersion1, type Version1Hooks, type Version1Input } from "./version-1.ts";
import { startVersion2, type Version2Context } from "./version-2.ts";

export type { PluginOptions };

/** OpenCode 1 calls `server`, and OpenCode 2 calls `setup`. */
export interface OpenCodePlugin {
  readonly id: string;
  server(input: Version1Input, options?: object): Promise<Version1Hooks>;
  setup(context: Version2Context): Promise<(() => void) | undefined>;
}

/** The default export for a plugin file. Options in OpenCode's own configuration override those given here. */
export function createPlugin(options?: PluginOptions): OpenCodePlugin {
  return {
    id: "context-ledger",
    server: (input, configured) => startVersion1(input, { ...options, ...configured }),
    setup: (context) => startVersion2(context, { ...options, ...context.options }),
  };
}

const plugin: OpenCodePlugin = createPlugin();
export default plugin;
