import { decodeBase64, encodeBase64 } from "hono/utils/encode";
import { writeExactly } from "../../transcript/exact-json.ts";
import { asRecord, asString, type JsonRecord } from "../../transcript/json.ts";
import { crc32 } from "../checksums.ts";
import { concatenate, eventIn, type Frame, type Framing, type Split } from "./frames.ts";

/**
 * Amazon's event stream. A message is: its length, the headers' length and a CRC of those two; the headers; the
 * payload; a CRC of it all. Each number is 4 bytes, big-endian.
 */

const PRELUDE_BYTES = 12;
const CRC_BYTES = 4;
const STRING_TYPE = 7;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function writeMessage(kind: "event" | "exception", type: string, payload: unknown): Uint8Array {
  const fields = { ":message-type": kind, [`:${kind}-type`]: type, ":content-type": "application/json" };
  const headers = Object.entries(fields).flatMap(([name, value]) => [
    ...[name.length, ...encoder.encode(name)],
    ...[STRING_TYPE, 0, value.length, ...encoder.encode(value)],
  ]);
  const body = [Uint8Array.from(headers), encoder.encode(writeExactly(payload))];
  const message = concatenate([new Uint8Array(PRELUDE_BYTES), ...body, new Uint8Array(CRC_BYTES)]);
  const view = viewOf(message);
  view.setUint32(0, message.length);
  view.setUint32(4, headers.length);
  view.setInt32(8, crc32(message.subarray(0, 8)));
  view.setInt32(message.length - CRC_BYTES, crc32(message.subarray(0, -CRC_BYTES)));
  return message;
}

/** Bedrock's headers are all strings. An invoked model's own events come in base64, in a `chunk`. */
function readMessage(bytes: Uint8Array): Frame {
  const headersEnd = PRELUDE_BYTES + viewOf(bytes).getUint32(4);
  const type = /:event-type...(\w+)/s.exec(decoder.decode(bytes.subarray(PRELUDE_BYTES, headersEnd)));
  const name = type?.[1]?.slice(0, type[0].charCodeAt(":event-type".length + 2));
  const payload = eventIn(decoder.decode(bytes.subarray(headersEnd, -CRC_BYTES)));
  if (name !== "chunk") return { bytes, event: payload && { [name ?? "error"]: payload } };
  return { bytes, event: eventIn(decoder.decode(decodeBase64(asString(payload?.bytes) ?? ""))) };
}

function write(event: JsonRecord): Uint8Array {
  if (event.error)
    return writeMessage("exception", "modelStreamErrorException", { message: asRecord(event.error).message });
  if (event.type)
    return writeMessage("event", "chunk", { bytes: encodeBase64(encoder.encode(writeExactly(event)).buffer) });
  const [[type, payload] = ["", {}]] = Object.entries(event);
  return writeMessage("event", type, payload);
}

function splitter(): Split {
  let held: Uint8Array = new Uint8Array();
  return (chunk) => {
    if (!chunk && held.length > 0) throw new Error("The stream ended inside a message");
    if (chunk) held = concatenate([held, chunk]);
    const frames: Frame[] = [];
    while (held.length >= PRELUDE_BYTES && held.length >= viewOf(held).getUint32(0)) {
      const length = viewOf(held).getUint32(0);
      frames.push(readMessage(held.subarray(0, length)));
      held = held.subarray(length);
    }
    return frames;
  };
}

export const awsEvents: Framing = { splitter, pass: ({ bytes }) => bytes, write };
