import { createHash, createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { crc32 } from "node:zlib";
import type { Json } from "../requests.ts";

export const AWS = { accessKeyId: "AKIDMOCK", secretAccessKey: "mock-secret" };

/** Signature version 4, worked out from what arrived. */
export function isSigned({ method, url = "", headers }: IncomingMessage, body: string): boolean {
  const [, id, scope = "", names = "", given] =
    /Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization ?? "") ?? [];
  const hash = (text: string) => createHash("sha256").update(text).digest("hex");
  const lines = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, url.split("/").map(encodeURIComponent).join("/"), "", lines.join(""), names, hash(body)];
  const toSign = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(canonical.join("\n"))].join("\n");
  const signature = [...scope.split("/"), toSign].reduce(
    (key, text) => createHmac("sha256", key).update(text).digest(),
    Buffer.from(`AWS4${AWS.secretAccessKey}`),
  );
  return (
    id === AWS.accessKeyId &&
    names.includes("host") &&
    scope.includes("/bedrock/") &&
    signature.toString("hex") === given
  );
}

export function eventMessage(type: string, payload: Json): Buffer {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const fields = { ":event-type": type, ":content-type": "application/json", ":message-type": "event" };
  const headers = Object.entries(fields).map(([name, value]) =>
    [String.fromCharCode(name.length), name, String.fromCharCode(7, 0, value.length), value].join(""),
  );
  const [head, body] = [Buffer.from(headers.join("")), Buffer.from(JSON.stringify(payload))];
  const lengths = Buffer.concat([number(16 + head.length + body.length), number(head.length)]);
  const message = Buffer.concat([lengths, number(crc32(lengths)), head, body]);
  return Buffer.concat([message, number(crc32(message))]);
}
