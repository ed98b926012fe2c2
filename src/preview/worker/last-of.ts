/** Remembers the last answer, since the page asks about the same things many times over. Keys are plain data. */
export function lastOf<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let last: { json: string; value: Value } | undefined;
  return (key) => {
    const json = JSON.stringify(key);
    if (last?.json !== json) last = { json, value: compute(key) };
    return last.value;
  };
}
