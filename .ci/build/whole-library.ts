import { relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";

const LIBRARY = resolve("src/index.ts");
const COMMAND = resolve("src/cli/main.ts");

/** The project's files that load whenever this one does. */
async function staticReach(entry: string): Promise<Set<string>> {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    packages: "external",
    // These resolve into dist/, which a first build has yet to write.
    external: ["#*"],
    metafile: true,
    write: false,
  });
  const inputs = new Map(Object.entries(metafile.inputs).map(([path, { imports }]) => [resolve(path), imports]));
  // A set's loop also visits what is added on the way.
  const reached = new Set([entry]);
  for (const file of reached) {
    for (const { path, kind, external } of inputs.get(file) ?? []) {
      if (kind === "import-statement" && !external) reached.add(resolve(path));
    }
  }
  return reached;
}

/**
 * esbuild makes a chunk for each set of entries that share code, which cuts the library into dozens of files, and Node
 * spends about a millisecond on each. Here an import of any part of the library brings in all of it, so it stays in
 * one. What the command needs just to start is left apart.
 */
export async function wholeLibrary(): Promise<Plugin> {
  const [library, command] = await Promise.all([staticReach(LIBRARY), staticReach(COMMAND)]);
  return {
    name: "whole-library",
    setup(bundler): void {
      bundler.onResolve({ filter: /^\..*\.ts$/, namespace: "file" }, ({ path, importer, resolveDir }) => {
        const file = resolve(resolveDir, path);
        if (library.has(importer) || !library.has(file) || command.has(file)) return undefined;
        return { path: relative(".", file), namespace: "library" };
      });
      bundler.onResolve({ filter: /^whole$/, namespace: "library" }, () => ({ path: LIBRARY, sideEffects: true }));
      bundler.onLoad({ filter: /./, namespace: "library" }, ({ path }) => ({
        contents: `import "whole"; export * from ${JSON.stringify(`./${path}`)};`,
        resolveDir: resolve("."),
      }));
    },
  };
}
