import { readFileSync } from "node:fs";
import { slug } from "./slug.mjs";

const status = process.argv[2] ?? 301;
for (const [id, title] of Object.entries(JSON.parse(readFileSync("products.json", "utf8")))) {
  console.log(`/item/${id} /p/${slug(title)} ${status}`);
}
