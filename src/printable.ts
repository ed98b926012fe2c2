const ESCAPE = "\x1b";
const COLOUR_OR_CURSOR_CODE = new RegExp(`${ESCAPE}\\[[0-?]{0,64}[ -/]{0,8}[@-~]`, "g");
/** Control characters but tab and line feed, and the marks that reorder a line of text. */
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** `JSON.stringify` leaves some control characters as they are. Spelling them out doesn't change the value. */
export function spellOutControls(text: string): string {
  return text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Text that can't drive a terminal: colour codes go, and any other control character is spelled out. */
export function printable(text: string): string {
  return spellOutControls(text.replace(COLOUR_OR_CURSOR_CODE, "").replace(/\r\n?/g, "\n"));
}
