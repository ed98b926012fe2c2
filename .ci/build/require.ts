// Writes what `require` resolves to. The code exists once, as ES modules, which Node can require: each .cjs file only
// passes its entry on. The declarations are copied, since TypeScript refuses ES declarations to a CommonJS file.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const RELATIVE_IMPORT = /"(\.{1,2}\/[\w./-]+)\.[jt]s"/g;

const named = readFileSync("package.json", "utf8").matchAll(/(dist\/[\w/-]+)\.cjs\b/g);
const entries = Array.from(named, ([, stem = ""]) => join(stem));
for (const stem of entries) {
  writeFileSync(
    `${stem}.cjs`,
    `exports.__esModule = true;\nObject.assign(exports, require("./${basename(stem)}.js"));\n`,
  );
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
