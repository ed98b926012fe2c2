import { launchChromium } from "../../../test/support/chromium.ts";
import { bundle, FIRST_COUNTS, importing, type Runtime, raceStarts } from "./runtime.ts";
import { serve } from "./serve.ts";

const SUITE = `${importing("runSuite", "suite/suite.ts")}
  export const run = (body) => runSuite(library, body, () => performance.now());`;

export async function openChromium(): Promise<Runtime> {
  const browser = await launchChromium();
  const scripts = new Map<string, Uint8Array>();
  const site = await serve(scripts);

  async function publish(source: string): Promise<string> {
    const path = `/${scripts.size}.js`;
    scripts.set(path, Buffer.from(await bundle(source, "browser")));
    return path;
  }

  /** Each page has a context of its own, so it shares no process and no cache with an earlier one. */
  async function inNewPage<Result>(statements: string): Promise<Result> {
    const page = await browser.newPage();
    try {
      await page.goto(site.url);
      return await page.evaluate<Result>(`(async () => { ${statements} })()`);
    } finally {
      await page.close();
    }
  }

  return {
    name: "Chromium",
    version: browser.version(),
    async load() {
      const starts: Record<string, () => Promise<number>> = {};
      for (const [name, source] of Object.entries(FIRST_COUNTS)) {
        const path = await publish(`${source} export { tokens };`);
        starts[name] = () =>
          inNewPage(`const code = URL.createObjectURL(await (await fetch("${path}")).blob());
            const start = performance.now();
            (await import(code)).tokens();
            return performance.now() - start;`);
      }
      return raceStarts(starts, 5);
    },
    suite: async (body) => inNewPage(`return (await import("${await publish(SUITE)}")).run(${JSON.stringify(body)});`),
    async close() {
      await browser.close();
      site.close();
    },
  };
}
