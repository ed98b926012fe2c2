import { randomBytes, timingSafeEqual } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { FetchHandler } from "../http/web.ts";
import { CONTENT_SECURITY_POLICY, CONVERSATION_PATH, ENCODING_PATH, LAUNCH_PATH, type Launch } from "./settings.ts";

/** The same folder from src/preview/ and from dist/preview/. */
export const PAGE_FOLDER = fileURLToPath(new URL("../../dist/preview/", import.meta.url));

const SECRET_BYTES = 16;
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;
const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": `${CONTENT_SECURITY_POLICY}; frame-ancestors 'none'`,
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

type Body = Uint8Array<ArrayBuffer> | string;

/** Everything is read beforehand, so no request can name a path on disk. */
async function readPage(): Promise<Map<string, Body>> {
  const files = new Map<string, Body>();
  for (const entry of await readdir(PAGE_FOLDER, { withFileTypes: true })) {
    if (entry.isFile()) files.set(entry.name, new Uint8Array(await readFile(join(PAGE_FOLDER, entry.name))));
  }
  return files;
}

export interface PreviewServer {
  readonly fetch: FetchHandler;
  /** Where the page is. Every user of the machine can reach the port, so this is the secret. */
  readonly path: string;
}

function isSame(given: string, secret: string): boolean {
  const [first, second] = [Buffer.from(given), Buffer.from(secret)];
  return first.length === second.length && timingSafeEqual(first, second);
}

/** Serves the built page, and the one conversation that it is to open. */
export async function createPreviewServer(
  launch: Launch,
  conversation?: Uint8Array<ArrayBuffer>,
): Promise<PreviewServer> {
  const files = await readPage();
  files.set(LAUNCH_PATH, JSON.stringify(launch));
  if (conversation) files.set(CONVERSATION_PATH, conversation);
  const encoding = launch.options?.tokenizer;
  if (encoding)
    files.set(
      ENCODING_PATH,
      JSON.stringify((await import(/* @vite-ignore */ `js-tiktoken/ranks/${encoding}`)).default),
    );

  // In the path, since a cookie would go to every other port of this host too.
  const secret = randomBytes(SECRET_BYTES).toString("hex");
  const path = `/${secret}/`;
  const app = new Hono().get("*", (context) => {
    // A site that points its own name at 127.0.0.1 could otherwise read the conversation.
    if (!LOOPBACK_HOST.test(context.req.header("host") ?? "")) return context.text("Open this as localhost", 403);
    const [, given = "", ...rest] = context.req.path.split("/");
    if (!isSame(given, secret)) return context.text("Open the whole address that the command printed", 403);
    // The page's links are relative, and need the closing slash.
    if (rest.length === 0) return context.redirect(path);
    const name = rest.join("/") || "index.html";
    const body = files.get(name);
    if (body === undefined) return context.notFound();
    return context.body(body, 200, { ...HEADERS, "content-type": getMimeType(name) ?? "application/octet-stream" });
  });
  return { path, fetch: async (request) => app.fetch(request) };
}
