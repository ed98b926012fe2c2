import { writeFileSync } from "node:fs";
import { categoryRuns } from "./categories.ts";
writeFileSync("src/bindings/generated/categories.ts", `export const CATEGORY_RUNS: readonly number[] = ${JSON.stringify(categoryRuns())};\n`);
