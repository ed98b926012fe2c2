import type { JsonParser } from "../../transcript/json.ts";
import type { Extent, Items } from "../engine.ts";
import { decoder, NO_ITEMS, parseItems, parseValue as parsePlainly } from "../js/json.ts";
import { ExtentSlot, ItemSlot, LiftedSlot } from "./exports.ts";
import { type Instance, LEAST_CAPACITY } from "./instance.ts";

/** Most values are short, so the pieces that are copied in start small and grow. Both are whole blocks of 64. */
const FIRST_PIECE = 1 << 10;
const LARGEST_PIECE = 1 << 16;
/** In a shorter value there is too little to lift. */
const SHORTEST_LIFTED_FROM = 512;

function extentAt(instance: Instance, address: number, end: number): Extent {
  return {
    end,
    depth: instance.integerAt(address, ExtentSlot.depth),
    values: instance.integerAt(address, ExtentSlot.values),
    hasLongNumber: instance.integerAt(address, ExtentSlot.hasLongNumber) === 1,
  };
}

export function measureValue(instance: Instance, json: Uint8Array, start: number): Extent {
  const kernel = instance.exports;
  const extent = kernel.beginValue();
  let end = json.length;
  for (let at = start, size = FIRST_PIECE; at < json.length; at += size, size = Math.min(2 * size, LARGEST_PIECE)) {
    const found = kernel.scanValue(instance.writeBytes(json.subarray(at, at + size)));
    if (found < 0) continue;
    end = at + found;
    break;
  }
  return extentAt(instance, extent, end);
}

/** The text whose start is the report's integer in `slot`, and whose end is the next. */
function textAt(instance: Instance, report: number, slot: number): string {
  const start = instance.integerAt(report, slot);
  return decoder.decode(instance.bytesAt(start, instance.integerAt(report, slot + 1) - start));
}

/** Puts the lifted strings where their tickets stand. */
function redeem(value: unknown, instance: Instance, report: number): unknown {
  if (typeof value === "string")
    return value.charCodeAt(0) === 0 ? textAt(instance, report, LiftedSlot.count + Number(value.slice(1))) : value;
  if (Array.isArray(value)) for (let at = 0; at < value.length; at++) value[at] = redeem(value[at], instance, report);
  else if (typeof value === "object" && value !== null) {
    const fields = value as Record<string, unknown>;
    for (const key in fields) {
      const redeemed = redeem(fields[key], instance, report);
      if (redeemed !== fields[key]) fields[key] = redeemed;
    }
  }
  return value;
}

/** A value that outgrows the text buffer is as a rule a picture, which has no escapes to be slow on. */
export function parseValue(instance: Instance, json: Uint8Array, parse: JsonParser): unknown {
  const isSuited = json.length >= SHORTEST_LIFTED_FROM && json.length <= LEAST_CAPACITY;
  const report = isSuited ? instance.exports.liftStrings(instance.writeBytes(json)) : 0;
  if (report === 0) return parsePlainly(json, parse);
  return redeem(parse(textAt(instance, report, LiftedSlot.skeletonStart)), instance, report);
}

export function readItems(instance: Instance, json: Uint8Array): Items {
  const report = instance.exports.liftItems(instance.writeBytes(json.subarray(0, LEAST_CAPACITY)));
  const count = instance.integerAt(report, LiftedSlot.itemCount);
  const extents: Extent[] = [];
  const ticketed: number[] = [];
  for (let item = instance.integerAt(report, LiftedSlot.items); extents.length < count; item += 4 * ItemSlot.count) {
    if (instance.integerAt(item, ItemSlot.tickets) > 0) ticketed.push(extents.length);
    extents.push(extentAt(instance, item, instance.integerAt(item, ItemSlot.end)));
  }
  const parsed = count > 0 && parseItems(textAt(instance, report, LiftedSlot.skeletonStart), extents);
  if (!parsed) return NO_ITEMS;
  for (const at of ticketed) parsed[at] = redeem(parsed[at], instance, report);
  return { extents, parsed };
}
