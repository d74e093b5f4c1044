export { hasHolidayData, isWorkingDay } from "./holidays.ts";
export { deadlineOf, type FoundMoment, findMoment, readMoment, showMoment, startOf } from "./moment.ts";
export { nextTime } from "./next.ts";
export { daysIn, type Fallback, parseRecurrence } from "./parse.ts";
export type { Moment } from "./read/moment.ts";
export { type Calendar, dependsOnHolidays, type Parsed, type Recurrence } from "./recurrence.ts";
