import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/hosts/real/*.host.ts"], fileParallelism: false, testTimeout: 300_000, reporters: "verbose" },
});
