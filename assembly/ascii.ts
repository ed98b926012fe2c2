import { byteAt, inRange } from "./text";

export const enum Byte {
  TAB = 0x09,
  LINE_FEED = 0x0a,
  CARRIAGE_RETURN = 0x0d,
  SPACE = 0x20,
  QUOTE = 0x22,
  HASH = 0x23,
  DOLLAR = 0x24,
  APOSTROPHE = 0x27,
  OPEN_PAREN = 0x28,
  CLOSE_PAREN = 0x29,
  STAR = 0x2a,
  PLUS = 0x2b,
  COMMA = 0x2c,
  HYPHEN = 0x2d,
  DOT = 0x2e,
  SLASH = 0x2f,
  ZERO = 0x30,
  NINE = 0x39,
  COLON = 0x3a,
  EQUALS = 0x3d,
  QUESTION_MARK = 0x3f,
  AT = 0x40,
  UPPER_A = 0x41,
  UPPER_L = 0x4c,
  UPPER_Z = 0x5a,
  OPEN_BRACKET = 0x5b,
  BACKSLASH = 0x5c,
  CLOSE_BRACKET = 0x5d,
  UNDERSCORE = 0x5f,
  BACKTICK = 0x60,
  LOWER_A = 0x61,
  LOWER_D = 0x64,
  LOWER_E = 0x65,
  LOWER_F = 0x66,
  LOWER_M = 0x6d,
  LOWER_S = 0x73,
  LOWER_T = 0x74,
  LOWER_U = 0x75,
  LOWER_V = 0x76,
  LOWER_Z = 0x7a,
  OPEN_BRACE = 0x7b,
  PIPE = 0x7c,
  CLOSE_BRACE = 0x7d,
  TILDE = 0x7e,
}

/** The bit that tells a small ASCII letter from its capital. */
export const CASE_BIT: u32 = 0x20;


@inline
export function isLower(address: usize): bool {
  return inRange(byteAt(address), Byte.LOWER_A, Byte.LOWER_Z);
}


@inline
export function isUpper(address: usize): bool {
  return inRange(byteAt(address), Byte.UPPER_A, Byte.UPPER_Z);
}


@inline
export function isLetter(address: usize): bool {
  return inRange(byteAt(address) | CASE_BIT, Byte.LOWER_A, Byte.LOWER_Z);
}


@inline
export function isDigit(address: usize): bool {
  return inRange(byteAt(address), Byte.ZERO, Byte.NINE);
}

export function skipDigits(start: usize): usize {
  while (isDigit(start)) start++;
  return start;
}
