import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/** An isolated page gets a finer clock. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** Serves scripts by path on loopback, and an empty page at any other path. */
export async function serve(scripts: ReadonlyMap<string, Uint8Array>): Promise<{ url: string; close(): void }> {
  const server = createServer(({ url = "" }, response) => {
    const script = scripts.get(url);
    response.writeHead(200, { ...ISOLATED, "content-type": script ? "text/javascript" : "text/html" }).end(script);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
