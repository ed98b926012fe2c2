// npm run bench [FILE…]
import { resolve } from "node:path";
import { ContextLedgerError } from "../src/errors.ts";
import { benchCount } from "./count.ts";
import { fileInput, generatedInput, type Input } from "./input.ts";
import { benchLoad } from "./load.ts";
import { benchScan } from "./scan.ts";

function bench(input: Input): void {
  console.log(`${input.name}: ${(input.bytes / 1e6).toFixed(2)} MB of text in ${input.passages.length} passages\n`);
  console.log(benchScan(input));
  console.log(benchCount(input));
}

try {
  const files = process.argv.slice(2);
  console.log(`Node ${process.version} on ${process.platform} ${process.arch}. Times are medians.\n`);
  if (files.length === 0) bench(generatedInput());
  // npm runs scripts from the package's root, and INIT_CWD is where it was called.
  for (const file of files) bench(await fileInput(resolve(process.env.INIT_CWD ?? ".", file)));
  console.log(benchLoad());
} catch (error) {
  if (!(error instanceof ContextLedgerError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
