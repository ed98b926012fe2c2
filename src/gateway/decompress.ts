import { Gunzip, Unzlib } from "fflate";
import { type Bytes, joinChunks } from "./body.ts";

/** Deflate expands at most 1,032 times, so one slice can overshoot the limit by 4 MB. */
const SLICE_BYTES = 4096;

const DECODERS = new Map<string, typeof Gunzip | typeof Unzlib>([
  ["gzip", Gunzip],
  ["x-gzip", Gunzip],
  ["deflate", Unzlib],
]);

export type DecompressFailure = "unsupported-encoding" | "malformed-encoding" | "too-large";

/**
 * Undoes a `content-encoding`. `DecompressionStream` won't do here: workerd's inflates all that it is given
 * whether or not anyone reads, so a small body could fill the Worker's memory before a limit was checked.
 */
export function decompress(bytes: Bytes, contentEncoding: string | null, mostBytes: number): Bytes | DecompressFailure {
  const encoding = contentEncoding?.toLowerCase() || "identity";
  if (encoding === "identity") return bytes;
  const Decoder = DECODERS.get(encoding);
  if (Decoder === undefined) return "unsupported-encoding";

  const chunks: Uint8Array[] = [];
  let length = 0;
  const decoder = new Decoder((chunk) => {
    chunks.push(chunk);
    length += chunk.length;
  });
  try {
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      decoder.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
      if (length > mostBytes) return "too-large";
    }
  } catch {
    return "malformed-encoding";
  }
  return joinChunks(chunks, length);
}
