const MOST_ENTRIES = 1024;

/** Sets a key, and forgets the oldest one once there are too many. */
export function keepRecent<Value>(map: Map<string, Value>, key: string, value: Value): Value {
  map.delete(key);
  map.set(key, value);
  if (map.size > MOST_ENTRIES) map.delete(map.keys().next().value as string);
  return value;
}
