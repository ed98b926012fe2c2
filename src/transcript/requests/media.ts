import type { OpaquePart } from "../transcript.ts";
import { type ByteReader, pictureSize } from "./picture-size.ts";

const PATCH_PIXELS = 28;
/** Providers scale a picture down to a limit. This is the highest of them. */
const MOST_PICTURE_TOKENS = 4784;
const UNMEASURED_TOKENS = 1600;
/** A page of a PDF takes about 50 KB and costs about 2,000 tokens. */
const FILE_BYTES_PER_TOKEN = 25;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

interface Bytes {
  readonly length: number;
  readonly at: ByteReader;
}

/** A picture costs by its dimensions. `data` is base64, a data URL or bytes; anything else can't be measured. */
export function picturePart(data: unknown): OpaquePart {
  const size = pictureSize(bytesOf(data).at);
  if (!size) return { type: "opaque", label: "image", tokens: UNMEASURED_TOKENS };
  const patches = Math.ceil(size.width / PATCH_PIXELS) * Math.ceil(size.height / PATCH_PIXELS);
  return { type: "opaque", label: "image", tokens: Math.min(patches, MOST_PICTURE_TOKENS) };
}

/** Any attachment. Those that are not pictures can only be estimated. */
export function filePart(data: unknown, mediaType?: unknown): OpaquePart {
  const type = typeof data === "string" && data.startsWith("data:") ? data.slice(5, 11) : mediaType;
  if (typeof type === "string" && type.startsWith("image")) return picturePart(data);
  const tokens = Math.max(UNMEASURED_TOKENS, Math.ceil(bytesOf(data).length / FILE_BYTES_PER_TOKEN));
  return { type: "opaque", label: "file", tokens };
}

function bytesOf(data: unknown): Bytes {
  const bytes = data instanceof ArrayBuffer ? new Uint8Array(data) : data;
  if (bytes instanceof Uint8Array) return { length: bytes.length, at: (offset) => bytes[offset] ?? Number.NaN };
  return base64Bytes(typeof data === "string" ? data : "");
}

/** Decodes single bytes on demand, since a header is all that is needed of megabytes. */
function base64Bytes(text: string): Bytes {
  const start = text.startsWith("data:") ? text.indexOf(",") + 1 : 0;
  const length = Math.floor(((text.length - start) * 3) / 4);
  const digit = (at: number): number => BASE64.indexOf(text.charAt(start + at)) & 63;
  function at(offset: number): number {
    if (!(offset < length)) return Number.NaN;
    const first = Math.floor((offset * 4) / 3);
    return (((digit(first) << 6) | digit(first + 1)) >> (4 - 2 * (offset % 3))) & 0xff;
  }
  return { length, at };
}
