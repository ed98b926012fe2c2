// Writes what `require` resolves to. The code exists once, as ES modules, which Node can require: each .cjs file only
// passes its entry on. The declarations are copied, since TypeScript refuses ES declarations to a CommonJS file.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildSync } from "esbuild";

const RELATIVE_IMPORT = /"(\.{1,2}\/[\w./-]+)\.[jt]s"/g;

function exportsOf(path: string): string[] {
  const { metafile } = buildSync({ entryPoints: [path], format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs).flatMap(({ exports }) => exports);
}

const named = readFileSync("package.json", "utf8").matchAll(/(dist\/[\w/-]+)\.cjs\b/g);
const entries = Array.from(named, ([, stem = ""]) => join(stem));
for (const stem of entries) {
  // Each name is spelled out, since Node finds a CommonJS file's exports by reading it when it is imported.
  const assignments = exportsOf(`${stem}.js`).map((name) => `exports.${name} = entry.${name};\n`);
  const opening = `const entry = require("./${basename(stem)}.js");\nexports.__esModule = true;\n`;
  writeFileSync(`${stem}.cjs`, opening + assignments.join(""));
}

// A set's loop also visits what is added on the way.
const reached = new Set(entries);
for (const stem of reached) {
  const declarations = readFileSync(`${stem}.d.ts`, "utf8").replace(RELATIVE_IMPORT, (_, imported: string) => {
    reached.add(join(dirname(stem), imported));
    return `"${imported}.cjs"`;
  });
  writeFileSync(`${stem}.d.cts`, declarations);
}
