import { writeFileSync } from "node:fs";
import { configJsonSchema } from "../../src/cli/config-schema.ts";

writeFileSync("dist/schema.json", `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
