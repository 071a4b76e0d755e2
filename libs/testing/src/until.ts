import { setTimeout as sleep } from 'node:timers/promises';

type Truthy<T> = Exclude<T, false | '' | 0 | null | undefined>;

/** Repeats a probe until it neither throws nor returns something falsy, and returns its result. */
export async function until<T>(probe: () => T | Promise<T>, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    try {
      const result = await probe();
      if (result) return result as Truthy<T>;
      throw new Error(`Still not true after ${timeoutMs} ms: ${probe.toString()}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pauseMs);
  }
}

/** Repeats a block of expectations until they all hold. */
export async function eventually(expectations: () => unknown, timeoutMs?: number) {
  await until(async () => (await expectations(), true), timeoutMs);
}
