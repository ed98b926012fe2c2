// `npm run test:hosts`. What needs the network is installed first; the tests then run where there is only loopback.
import { spawnSync } from "node:child_process";
import { installedPackage, setup } from "../../support/packed.ts";
import { installHosts } from "./install.ts";

const TOOLS = { unshare: "util-linux", ip: "iproute2", rg: "ripgrep", git: "git" };

for (const [tool, provider] of Object.entries(TOOLS)) {
  if (spawnSync(tool, ["-V"]).error) {
    console.error(`The host tests need Linux and \`${tool}\`, which comes with the package ${provider}.`);
    process.exit(1);
  }
}

const tearDown = setup();
try {
  await Promise.all([installHosts(), installedPackage()]);
  const namespace = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const vitest = ["node_modules/.bin/vitest", "run", "--config", "test/hosts/real/vitest.config.ts"];
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...vitest, ...process.argv.slice(2)];
  process.exitCode = spawnSync("unshare", [...namespace, ...inside], { stdio: "inherit" }).status ?? 1;
} finally {
  tearDown();
}
