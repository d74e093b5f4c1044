import { expect, test } from "vitest";
import { SteadyClock } from "../../src/base/steady-clock.ts";

test("it keeps going when the wall clock is set back, reports each step once, and follows a jump forward", () => {
  const time = { wall: 100_000, monotonic: 0 };
  const clock = new SteadyClock(
    () => time.wall,
    () => time.monotonic,
  );
  const after = (monotonic: number, wall: number) => {
    time.monotonic += monotonic;
    time.wall += wall;
    return [clock.now(), clock.takeStepBack()];
  };
  expect(after(0, 0)).toEqual([100_000, 0]);
  expect(after(1000, -59_000)).toEqual([101_000, 60_000]);
  expect(after(1000, 990)).toEqual([102_000, 0]);
  expect(after(0, 30_010)).toEqual([102_000, 0]);
  expect(after(0, -5000)).toEqual([102_000, 5000]);
  expect(after(0, 100_000)).toEqual([167_000, 0]);
});
