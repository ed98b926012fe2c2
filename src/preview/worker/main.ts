import { expose, type ProxyMarked, proxy } from "comlink";
import { loadEncoding } from "./encoding.ts";
import { Session, type Source } from "./session.ts";

async function open(source: Source, encodingUrl?: string): Promise<Session & ProxyMarked> {
  if (encodingUrl) await loadEncoding(encodingUrl);
  return proxy(await Session.open(source));
}

export type Open = typeof open;

expose(open);
