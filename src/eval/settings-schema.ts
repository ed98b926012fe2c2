import * as z from "zod/mini";
import { option } from "../options.ts";

const count = z.int().check(z.positive());
const price = z.number().check(z.gte(0));

/** The command's flags too, so this file must stay light to load. */
export const settingsSchema = z.strictObject({
  budget: option(z.int().check(z.gte(256)), "Tokens that each method may keep (4000 for logs, 1500 for fixtures)"),
  trigger: option(z.int().check(z.gte(2048)), "Where the loop compacts when a log is replayed for its cost (120000)"),
  cuts: option(count, "Most cuts of each log (3)"),
  seed: option(z.int().check(z.gte(0), z.lte(2 ** 32 - 1)), "The seed of the fixtures and the bootstrap (1)"),
  perFamily: option(z.int().check(z.positive(), z.lte(100)), "Fixtures in each scenario family (4)"),
  cacheReadPrice: option(price, "The price of a cached token, where an input token costs 1 (0.1)"),
  cacheWritePrice: option(price, "The price of a token written to the cache (1.25)"),
  outputPrice: option(price, "The price of a token that a summariser writes (5)"),
});
