/** Less than this is rounding, or the system easing its clock into step. */
const LEAST_STEP_MS = 1000;

/**
 * The wall clock, except that it never goes back or slows down. It does follow a jump forward, since the monotonic
 * clock under it stands still while the machine sleeps.
 */
export class SteadyClock {
  readonly #wall: () => number;
  readonly #monotonic: () => number;
  #offset = Number.NEGATIVE_INFINITY;
  #lead = 0;

  constructor(wall: () => number, monotonic: () => number = () => performance.now()) {
    this.#wall = wall;
    this.#monotonic = monotonic;
  }

  now(): number {
    // The wall clock is read first, so that a pause between the two readings cannot raise the offset.
    const [wall, elapsed] = [this.#wall(), this.#monotonic()];
    this.#offset = Math.max(this.#offset, wall - elapsed);
    return elapsed + this.#offset;
  }

  /** How far the wall clock has been set back since this was last asked. */
  takeStepBack(): number {
    const lead = Math.round(this.now() - this.#wall());
    const step = lead - this.#lead;
    if (Math.abs(step) < LEAST_STEP_MS) return 0;
    this.#lead = lead;
    return Math.max(step, 0);
  }
}
