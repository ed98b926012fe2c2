// npm run lint:package: publint and attw, in their default profiles, on the tarball that users would get.
import { spawnSync } from "node:child_process";
import { pack, setup, testFolder } from "../support/packed.ts";

process.on("exit", setup());
const tarball = await pack(testFolder());
const options = { stdio: "inherit", shell: process.platform === "win32" } as const;
const results = [spawnSync("publint", ["run", tarball, "--strict"], options), spawnSync("attw", [tarball], options)];
process.exitCode = results.every(({ status }) => status === 0) ? 0 : 1;
