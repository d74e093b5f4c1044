import { NUMBER, numberFrom, type Scanner } from "./scanner.ts";

const EVERY = String.raw`(?:每隔?|(?:every|each)\b)`;
const ENGLISH_NUMBERS: Record<string, number> = {
  one: 1,
  two: 2,
  three: 3,
  four: 4,
  five: 5,
  six: 6,
  seven: 7,
  eight: 8,
  nine: 9,
  ten: 10,
  twelve: 12,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
};
export const AMOUNT = String.raw`\d{1,4}\.\d\d?|${NUMBER}|${Object.keys(ENGLISH_NUMBERS).join("|")}`;
export const UNITS: [pattern: string, minutes: number][] = [
  [String.raw`小时|钟头|h(?:ours?|rs?)?\b`, 60],
  ["刻钟", 15],
  [String.raw`分钟|分(?![析享类])|m(?:in(?:ute)?s?)?\b`, 1],
  [String.raw`秒钟?|s(?:ec(?:ond)?s?)?\b`, 1 / 60],
];

/** Minutes. Only a phrase that begins with the interval may leave out 每: later on, 30分钟 belongs to the work. */
export function readInterval(scanner: Scanner): number | undefined {
  const every = scanner.position === 0 ? `${EVERY}?` : EVERY;
  if (scanner.take(String.raw`hourly\b|每个?整点`)) return 60;
  for (const [unit, minutes] of UNITS) {
    const groups = scanner.take(String.raw`${every}\s*(${AMOUNT})?\s*个?(半个?|half[\s-]+(?:an\s+)?)?\s*(?:${unit})`);
    if (!groups) continue;
    const [amount, half] = groups;
    const whole = amount ? amountFrom(amount) : half ? 0 : 1;
    return (whole + (half ? 0.5 : 0)) * minutes;
  }
  return undefined;
}

export function amountFrom(typed: string): number {
  return ENGLISH_NUMBERS[typed] ?? numberFrom(typed);
}
