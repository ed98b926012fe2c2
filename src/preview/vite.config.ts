import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";
import { CONTENT_SECURITY_POLICY, LAUNCH_PATH } from "./settings.ts";

/** What the command's server would supply, for a host that only serves files. */
const standalone: Plugin = {
  name: "standalone",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_SECURITY_POLICY },
      injectTo: "head-prepend",
    },
  ],
  generateBundle(): void {
    this.emitFile({ type: "asset", fileName: LAUNCH_PATH, source: "{}\n" });
  },
};

const WORKER_PACKAGES = ["@assemblyscript/loader", "js-tiktoken", "zod"];

/** Vite lists the licences of the page's packages, but not those of the worker's. */
const workerLicences: Plugin = {
  name: "worker-licences",
  generateBundle(): void {
    const source = WORKER_PACKAGES.map((name) => {
      const folder = new URL(`../../node_modules/${name}/`, import.meta.url);
      const { version, license } = JSON.parse(readFileSync(new URL("package.json", folder), "utf8"));
      const file = new URL("LICENSE", folder);
      return `## ${name} - ${version} (${license})\n\n${existsSync(file) ? readFileSync(file, "utf8") : ""}`;
    }).join("\n");
    this.emitFile({ type: "asset", fileName: "LICENSES.worker.md", source });
  },
};

export default defineConfig({
  root: fileURLToPath(new URL("page", import.meta.url)),
  base: "./",
  logLevel: "warn",
  plugins: [standalone, workerLicences],
  worker: { format: "es" },
  build: {
    outDir: "../../../dist/preview",
    emptyOutDir: true,
    assetsDir: "",
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
    license: { fileName: "LICENSES.md" },
  },
});
