// Writes the JavaScript of dist/. It is bundled because Node takes several times as long to load the code file by file,
// and a hook pays for that on every run. Entries share their chunks, so each module exists once.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { build, type OutputFile, type Plugin } from "esbuild";
import { wholeLibrary } from "./whole-library.ts";

const CHUNKS = "dist/chunks";
/** Imports, each with the package that holds its licence. They are slow to load apart, and other packages stay imports. */
const TAKEN_IN = new Map([
  ["zod/mini", "zod"],
  ["@assemblyscript/loader", "assemblyscript"],
]);
const OWN_URL = /__ownUrl\("(.+?)"\)/g;

/** The source of every script that package.json names under dist/: the exports, the command and the demo. */
function entryPoints(): string[] {
  const named = readFileSync("package.json", "utf8").matchAll(/dist\/([\w/-]+)\.js\b/g);
  return [...new Set(Array.from(named, ([, stem]) => `src/${stem}.ts`))].filter((path) => existsSync(path));
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

const plugin: Plugin = {
  name: "package",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === "entry-point" || TAKEN_IN.has(path) ? undefined : { path, external: true },
    );
    // A module finds files from its own place under dist/, whichever chunk it ends up in.
    bundler.onLoad({ filter: /\.ts$/, namespace: "file" }, ({ path }) => {
      const place = slashed(join("dist", relative("src", path))).replace(/\.ts$/, ".js");
      return {
        loader: "ts",
        contents: readFileSync(path, "utf8").replaceAll("import.meta.url", `__ownUrl("${place}")`),
      };
    });
  },
};

function write({ path, text }: OutputFile): void {
  const urlOf = (_: string, place: string): string =>
    `new URL("./${slashed(relative(dirname(path), place))}", import.meta.url).href`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text.replace(OWN_URL, urlOf), { mode: text.startsWith("#!") ? 0o755 : 0o644 });
}

/** Chunks of earlier builds, and the declarations of source files that have since gone. */
function removeStale(written: ReadonlySet<string>): void {
  for (const chunk of readdirSync(CHUNKS)) if (!written.has(resolve(CHUNKS, chunk))) rmSync(join(CHUNKS, chunk));
  for (const file of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
    const source = file.replace(/\.d\.c?ts$/, ".ts");
    if (source !== file && !existsSync(join("src", source))) rmSync(join("dist", file));
  }
}

const { outputFiles } = await build({
  entryPoints: entryPoints(),
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "neutral",
  target: "es2023",
  // V8 looks up the Unicode classes of a literal both when it parses the file and when it runs it.
  supported: { "regexp-unicode-property-escapes": false },
  plugins: [await wholeLibrary(), plugin],
  write: false,
});
outputFiles.forEach(write);
removeStale(new Set(outputFiles.map(({ path }) => path)));
for (const name of TAKEN_IN.values()) copyFileSync(`node_modules/${name}/LICENSE`, `dist/LICENSE.${name}`);
