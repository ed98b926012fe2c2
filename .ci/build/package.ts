// Finishes dist/ after the compiler has written it.
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";

/** The compiler leaves behind what it wrote for a source file that has since gone. */
function removeOrphans(): void {
  for (const file of readdirSync("dist", { recursive: true, encoding: "utf8" })) {
    const stem = /^(.*)\.d\.ts$/.exec(file)?.[1];
    if (stem === undefined || existsSync(`src/${stem}.ts`)) continue;
    for (const extension of ["js", "d.ts"]) rmSync(`dist/${stem}.${extension}`, { force: true });
  }
}

removeOrphans();
chmodSync("dist/cli/main.js", 0o755);
