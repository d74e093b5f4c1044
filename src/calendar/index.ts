export { hasHolidayData, isWorkingDay } from "./holidays.ts";
export { nextTime } from "./next.ts";
export { parseRecurrence } from "./parse.ts";
export { type Calendar, dependsOnHolidays, type Parsed, type Recurrence } from "./recurrence.ts";
