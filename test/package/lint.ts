// npm run lint:package: publint and attw, in their default profiles, on the tarball that users would get.
import { execFileSync } from "node:child_process";
import { pack, setup, testFolder } from "../support/packed.ts";

process.on("exit", setup());
const tarball = await pack(testFolder());
const options = { stdio: "inherit", shell: process.platform === "win32" } as const;
execFileSync("publint", ["run", tarball, "--strict"], options);
execFileSync("attw", [tarball], options);
