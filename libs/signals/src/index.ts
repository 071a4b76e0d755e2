/** Signals a process, or by a negative id its group. Returns false if there is none to signal. */
export function trySignal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
