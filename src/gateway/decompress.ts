import { ByteCollector, type Bytes } from "./body.ts";

/** Deflate expands at most 1,032 times, so one slice can overshoot the limit by 4 MB. */
const SLICE_BYTES = 4096;

const DECODERS = new Map<string, "Gunzip" | "Unzlib">([
  ["gzip", "Gunzip"],
  ["x-gzip", "Gunzip"],
  ["deflate", "Unzlib"],
]);

export type DecompressFailure = "unsupported-encoding" | "malformed-encoding" | "too-large";

/**
 * Undoes a `content-encoding`. The limit is checked after each slice, which `DecompressionStream` doesn't allow:
 * how far it runs ahead of its reader is up to the runtime.
 */
export async function decompress(
  bytes: Bytes,
  contentEncoding: string | null,
  mostBytes: number,
): Promise<Bytes | DecompressFailure> {
  const encoding = contentEncoding?.toLowerCase() || "identity";
  if (encoding === "identity") return bytes;
  const name = DECODERS.get(encoding);
  if (name === undefined) return "unsupported-encoding";
  // Few clients compress, and fflate builds its tables as it loads.
  const Decoder = (await import("fflate"))[name];

  const plain = new ByteCollector(bytes.length);
  const decoder = new Decoder((chunk) => plain.add(chunk));
  try {
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      decoder.push(bytes.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= bytes.length);
      if (plain.length > mostBytes) return "too-large";
    }
  } catch {
    return "malformed-encoding";
  }
  return plain.bytes;
}
