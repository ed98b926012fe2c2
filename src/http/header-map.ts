/** By name in lower case. A header that came more than once has its values joined. */
export type HeaderMap = Map<string, string>;

/** A `set-cookie` may hold a comma, and no value holds a line break. */
const SEPARATORS = new Map([
  ["set-cookie", "\n"],
  ["cookie", "; "],
]);

export function appendHeader(headers: HeaderMap, givenName: string, value: string): void {
  const name = givenName.toLowerCase();
  const earlier = headers.get(name);
  headers.set(name, earlier === undefined ? value : earlier + (SEPARATORS.get(name) ?? ", ") + value);
}

/** The values of one header, a line on the wire each. */
export function linesOf(value: string): string[] {
  return value.split("\n");
}
