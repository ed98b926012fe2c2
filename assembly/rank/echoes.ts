import { EchoSlot, SHARES, Use, WORD_SLOTS } from "../generated/constants";
import { allocate, allocateFilled, releaseScratch, releaseTo } from "../memory/arena";
import { openText, textEnd, textStart } from "../text";
import { hashWords, widen } from "./words";

/** What is known of a word. Places count from 1. */
@unmanaged
class Usage {
  messages: u32;
  firstSaid: u32;
  lastSaid: u32;
  isAtHand: u32;
}

// Scratch of a call:
//
//   usages     a `Usage` for each slot
//   units      the wording at hand, in UTF-16
//   firstWord  u32 per row, and one more
//   places     u32 per row
//   words      u16 each, row after row
let usages: usize = 0;
let units: usize = 0;
let words: usize = 0;
let wordsEnd: usize = 0;
let firstWord: usize = 0;
let places: usize = 0;
let rows: u32 = 0;

/** u32 each: the addresses of the results, in the order of `EchoSlot`. */
const RESULTS = memory.data(4 * EchoSlot.count, 4);


@inline
function usageOf(word: usize): Usage {
  return changetype<Usage>(usages + load<u16>(word) * offsetof<Usage>());
}

export function beginEchoes(spans: u32, longestUnits: u32): void {
  releaseScratch();
  usages = allocateFilled(WORD_SLOTS * offsetof<Usage>(), 0);
  units = allocate(2 * <u64>longestUnits + 32);
  firstWord = allocate(4 * <u64>spans + 4);
  places = allocate(4 * <u64>spans);
  words = wordsEnd = allocate(0);
  store<u32>(firstWord, (rows = 0));
}

/** Takes the text buffer as the wording that the next spans lie in. */
export function openWording(bytes: u32): void {
  openText(bytes);
  widen(textStart, textEnd, units);
}

export function addSpan(start: u32, end: u32, place: u32, use: i32): void {
  // The words lie at the top of the scratch, so they grow in place.
  releaseTo(words);
  allocate(wordsEnd - words + 2 * <u64>(max(start, end) - start));
  let word = wordsEnd;
  wordsEnd = hashWords(units + 2 * start, units + 2 * end, wordsEnd);
  store<u32>(places + 4 * rows, place);
  store<u32>(firstWord + 4 * ++rows, (wordsEnd - words) >> 1);
  for (; word < wordsEnd; word += 2) {
    const usage = usageOf(word);
    if (use == Use.atHand) usage.isAtHand = 1;
    if (use != Use.said || usage.lastSaid == place) continue;
    usage.messages++;
    if (usage.firstSaid == 0) usage.firstSaid = place;
    usage.lastSaid = place;
  }
}


@inline
function report(slot: i32, address: usize): usize {
  store<u32>(RESULTS + 4 * slot, address);
  return address;
}

/** Returns `RESULTS`, which last until the next call. */
export function finishEchoes(): usize {
  report(EchoSlot.words, words);
  report(EchoSlot.firstWord, firstWord);
  const laterShares = report(EchoSlot.later, allocate(rows));
  const firstShares = report(EchoSlot.first, allocate(rows));
  const atHandShares = report(EchoSlot.atHand, allocate(rows));
  let word = words;
  for (let row: u32 = 0; row < rows; row++) {
    const place = load<u32>(places + 4 * row);
    let all: f64 = 1;
    let later: f64 = 0;
    let first: f64 = 0;
    let atHand: f64 = 0;
    for (const end = words + 2 * load<u32>(firstWord + 4 * row, 4); word < end; word += 2) {
      const usage = usageOf(word);
      const rarity = 1 / sqrt(<f64>max<u32>(usage.messages, 1));
      all += rarity;
      later += rarity * <f64>(<u32>(usage.lastSaid > place));
      first += rarity * <f64>(<u32>(usage.firstSaid == place));
      atHand += rarity * <f64>usage.isAtHand;
    }
    store<u8>(laterShares + row, <u32>((later / all) * SHARES));
    store<u8>(firstShares + row, <u32>((first / all) * SHARES));
    store<u8>(atHandShares + row, <u32>((atHand / all) * SHARES));
  }
  return RESULTS;
}
