/** What the scan knows about a character. A word is a run of letters, digits and joiners. */
export const Character = { lower: 1, upper: 2, digit: 4, joiner: 8, space: 16, urlOnly: 32 } as const;

export const LETTER: number = Character.lower | Character.upper;
export const ALPHANUMERIC: number = LETTER | Character.digit;
export const WORD: number = ALPHANUMERIC | Character.joiner;

/** Longer words and commands, in UTF-16 units, are data such as base64. */
export const LONGEST_ANCHOR = 200;

const MEMBERS: Record<keyof typeof Character, string> = {
  lower: "abcdefghijklmnopqrstuvwxyz",
  upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  digit: "0123456789",
  joiner: "_-./\\:#@~+",
  space: " \t\n\v\f\r",
  urlOnly: "?=&%",
};

/**
 * The class of each UTF-16 unit. U+00C0 to U+07FF (accented Latin, Greek, Cyrillic, Hebrew, Arabic) count as lower
 * case letters. Later scripts end a word, since Chinese or Japanese puts no space around a file name.
 */
export const ALPHABET: Uint8Array = new Uint8Array(0x10000).fill(Character.lower, 0xc0, 0x800);
for (const [name, members] of Object.entries(MEMBERS)) {
  for (const member of members) ALPHABET[member.charCodeAt(0)] = Character[name as keyof typeof Character];
}

/** For each class, the classes that may follow it only in a word that is worth a closer look. */
export const UNUSUAL_AFTER: Uint8Array = new Uint8Array(WORD + 1);
UNUSUAL_AFTER[Character.lower] = Character.upper | Character.digit;
UNUSUAL_AFTER[Character.upper] = Character.upper | Character.digit;
UNUSUAL_AFTER[Character.digit] = LETTER;
UNUSUAL_AFTER[Character.joiner] = ALPHANUMERIC;
