import { writeExcludes } from '../checkouts/git-config.js';
import { scan } from '../checkouts/scan.js';
import { Baseline } from './baseline.js';
import type { WorktreeContext } from './context.js';

/** Drops the identity that 0.1.0 gave agents, and prints where the base stood at its last round. */
const UPGRADE = `
git config --remove-section user 2>/dev/null || true
git rev-parse -q --verify "refs/remotes/origin/$base_branch^{commit}" || true
`;

const IS_HIDDEN = /(^|\/)\.[^/]+\/$/;

/** Works out what the 0.1.0 runner did not record about a worktree, as far as that can be done. */
export async function upgradeWorktree({ checkout, metadata, heads }: WorktreeContext) {
  // The base may have been rewritten since, and its former commits must not pass for the agent's.
  const former = await checkout.run(UPGRADE, { env: { base_branch: heads.baseBranch } });
  const { forkPoints = [] } = metadata.read();
  if (former) metadata.update({ forkPoints: [...new Set([former, ...forkPoints])] });

  // Set-up's files cannot be told from the agent's, except in a hidden store such as `.venv`.
  await writeExcludes(checkout);
  const { stores } = Baseline.of(await scan(checkout, former || heads.base), []);
  metadata.saveBaseline(new Baseline({ stores: stores.filter((store) => IS_HIDDEN.test(store)) }));
}
