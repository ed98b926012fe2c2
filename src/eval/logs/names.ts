// The judge has patterns of its own. Sharing the kernel's would hide whatever the kernel fails to see.

const WORD = /[\w./@-]+/g;
export const LONGEST_WORD = 300;
const SHORTEST_NAME = 7;
const FILE_NAME = /^[\w.-]*\w\.[a-z]{1,5}$/;
const HASH = /^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,40}$/;
/** Two words with a hyphen are mostly English or a tool's vocabulary, as in `rev-parse`. */
const COMPOUND = /[a-z][A-Z]|[A-Za-z\d]_[A-Za-z\d]|[a-z]-\d|[a-z]-[a-z]+-[a-z]/;

const UNBROKEN = /[\w./:\\-]+/g;
const ESCAPE = /\\[bBdDsSwWnrt]/g;
const WINDOWS_PATH = /^(?:[A-Za-z]:|\.\.?)\\|^[\w-]+\\[\w.\\-]*\w\.[a-z]{1,5}(?:[.:]|$)/;

/** The letter of an escape in a pattern or a string is no part of the name after it. */
function withoutEscapes(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(UNBROKEN, (run) => (WINDOWS_PATH.test(run) ? run : run.replace(ESCAPE, " ")));
}

function withoutFullStops(word: string): string {
  let end = word.length;
  while (word[end - 1] === ".") end--;
  return word.slice(0, end);
}

/** What can't be guessed: files as `folder/name`, hashes by seven digits, and compound identifiers. */
export function namesIn(text: string): Set<string> {
  const names = new Set<string>();
  for (const [word] of withoutEscapes(text).matchAll(WORD)) {
    if (word.length < SHORTEST_NAME || word.length > LONGEST_WORD || word.startsWith("-")) continue;
    const segments = withoutFullStops(word)
      .split("/")
      .filter((segment) => /\w/.test(segment));
    if (segments.length > 1 && FILE_NAME.test(segments.at(-1) as string)) {
      names.add(segments.slice(-2).join("/"));
      continue;
    }
    for (const piece of segments.flatMap((segment) => segment.split(/[.@]/))) {
      if (HASH.test(piece)) names.add(piece.slice(0, SHORTEST_NAME));
      else if (piece.length >= SHORTEST_NAME && COMPOUND.test(piece)) names.add(piece);
    }
  }
  return names;
}
