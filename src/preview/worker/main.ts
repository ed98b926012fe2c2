import { expose, type ProxyMarked, proxy } from "comlink";
import { Session, type Source } from "./session.ts";

async function open(source: Source): Promise<Session & ProxyMarked> {
  return proxy(await Session.open(source));
}

export type Open = typeof open;

expose(open);
