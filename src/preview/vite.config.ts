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

export default defineConfig({
  root: fileURLToPath(new URL("page", import.meta.url)),
  base: "./",
  logLevel: "warn",
  plugins: [standalone],
  worker: { format: "es" },
  build: {
    outDir: "../../../dist/preview",
    emptyOutDir: true,
    assetsDir: "",
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: "LICENSES.md" },
  },
});
