const MOST_ENTRIES = 1024;

/** Sets a key, and forgets the oldest one once there are too many. */
export function keepRecent<Value>(map: Map<string, Value>, key: string, value: Value, most = MOST_ENTRIES): Value {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as string);
  return value;
}
