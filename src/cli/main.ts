#!/usr/bin/env node
import { run } from "./program.ts";

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit(0);
  process.stderr.write(`context-ledger: The output can't be written (${error.code})\n`);
  process.exit(1);
});
process.stderr.on("error", () => undefined);

await run(process.argv.slice(2));
