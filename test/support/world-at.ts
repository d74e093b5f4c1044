import { startWorld, type WorldOptions } from "./world.ts";

/** A world whose clock is set by Shanghai's wall time. Each move of it is followed by a start-up sweep. */
export async function worldAt(start: string, options: WorldOptions = {}) {
  const world = await startWorld(options);
  const moveTo = async (time: string) => {
    await world.bot().stop();
    world.clock.skew = Date.parse(`${time}+08:00`) - Date.now();
    await world.start();
    await world.answered();
  };
  await moveTo(start);
  return { world, moveTo };
}
