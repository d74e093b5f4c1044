/** The planner's own tasks count up from here. */
export const FIRST_PLANNING_ID = -1e12;

export function taskRef(id: number): string {
  return id < 0 ? `Q${id - FIRST_PLANNING_ID + 1}` : `T${id}`;
}

export function scheduleRef(id: number): string {
  return `S${id}`;
}

export function planRef(id: number): string {
  return `P${id}`;
}

/** Reads `T12`, `t12`, `T-12` and `#12`, in full-width letters too. */
export function parseTaskRef(text: string): number | undefined {
  return numberIn(/^(?:t-?|#)(\d{1,12})$/i, text);
}

export function parsePlanRef(text: string): number | undefined {
  return numberIn(/^p-?(\d{1,12})$/i, text);
}

function numberIn(pattern: RegExp, text: string): number | undefined {
  const digits = pattern.exec(text.normalize("NFKC").trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** A person is assigned as `@` and their open id; any other assignee is a role. */
export function personAssigned(assignee: string | null): string | undefined {
  return assignee?.startsWith("@") ? assignee.slice(1) : undefined;
}
