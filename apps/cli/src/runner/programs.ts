import { ensureProgram } from '#embedded';
import { remark } from '../terminal/output.js';

/** Finds or fetches what a runner needs. Without bubblewrap it still runs, and says what it lacks. */
export async function runnerPrograms() {
  const [tmux, bwrap] = await Promise.all([
    ensureProgram('tmux', { progress: remark }),
    ensureProgram('bwrap', { progress: remark }).catch(() => undefined),
  ]);
  return { tmux: tmux.path, bwrap: bwrap?.path };
}
