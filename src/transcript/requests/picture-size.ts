interface PictureSize {
  readonly width: number;
  readonly height: number;
}

/** Gives the byte at an offset, and NaN past the end. */
export type ByteReader = (offset: number) => number;

const MOST_JPEG_SEGMENTS = 512;

/** Reads the size from the header of a PNG, GIF, WebP or JPEG, and touches none of the rest. */
export function pictureSize(byte: ByteReader): PictureSize | undefined {
  const size = headerSize(byte);
  return size && size.width > 0 && size.height > 0 ? size : undefined;
}

function headerSize(byte: ByteReader): PictureSize | undefined {
  if (spells(byte, 1, "PNG")) return { width: bigEndian(byte, 16, 4), height: bigEndian(byte, 20, 4) };
  if (spells(byte, 0, "GIF")) return { width: littleEndian(byte, 6, 2), height: littleEndian(byte, 8, 2) };
  if (spells(byte, 8, "WEBP")) return webpSize(byte);
  return bigEndian(byte, 0, 2) === 0xffd8 ? jpegSize(byte) : undefined;
}

function webpSize(byte: ByteReader): PictureSize {
  if (spells(byte, 12, "VP8X")) return { width: littleEndian(byte, 24, 3) + 1, height: littleEndian(byte, 27, 3) + 1 };
  if (spells(byte, 12, "VP8L")) {
    const bits = littleEndian(byte, 21, 4);
    return { width: (bits & 0x3fff) + 1, height: ((bits >>> 14) & 0x3fff) + 1 };
  }
  return { width: littleEndian(byte, 26, 2) & 0x3fff, height: littleEndian(byte, 28, 2) & 0x3fff };
}

function jpegSize(byte: ByteReader): PictureSize | undefined {
  let offset = 2;
  for (let segment = 0; segment < MOST_JPEG_SEGMENTS && byte(offset) === 0xff; segment++) {
    const marker = byte(offset + 1);
    // C0 to CF start a frame, apart from three markers for tables.
    if (marker >> 4 === 0xc && marker !== 0xc4 && marker !== 0xc8 && marker !== 0xcc)
      return { width: bigEndian(byte, offset + 7, 2), height: bigEndian(byte, offset + 5, 2) };
    offset += marker === 0xff ? 1 : 2 + bigEndian(byte, offset + 2, 2);
  }
  return undefined;
}

function spells(byte: ByteReader, offset: number, word: string): boolean {
  return [...word].every((letter, at) => byte(offset + at) === letter.charCodeAt(0));
}

function bigEndian(byte: ByteReader, offset: number, length: number): number {
  let value = 0;
  for (let at = 0; at < length; at++) value = value * 256 + byte(offset + at);
  return value;
}

function littleEndian(byte: ByteReader, offset: number, length: number): number {
  return bigEndian((at) => byte(offset + length - 1 - at), 0, length);
}
