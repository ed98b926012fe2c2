export function slug(title) {
  const lower = title.toLowerCase();
  return lower.replace(/[^a-z0-9]+/g, "-");
}
