import { fastForward } from '../git-forge/branch.pusher.js';
import { rebased, squashed } from '../git-forge/history.rewriter.js';
import type { Mirror } from '../git-forge/mirror.js';
import { findRepository } from '../git-forge/repository.finder.js';
import {
  type Forge,
  ForgeError,
  type ForgeSettings,
  type MergeAnswer,
  type MergeRequest,
} from './forge.js';

/** Any path or URL. It merges by pushing, and leaves credentials to the machine's own git. */
export class GitForge implements Forge {
  constructor(readonly settings: ForgeSettings) {}

  async connect() {
    return { defaultBranch: (await findRepository(this.settings.url)).defaultBranch };
  }

  gitAccess() {
    return Promise.resolve({ url: this.settings.url });
  }

  async merge(request: MergeRequest, mirror: Mirror): Promise<MergeAnswer> {
    const { head, base } = request;
    const rewrite = { merge: undefined, squash: squashed, rebase: rebased }[
      this.settings.mergeMethod
    ];
    const to = rewrite ? await rewrite(mirror, request) : head;
    const push = await fastForward(mirror, { branch: base.branch, from: base.commit, to });
    if (typeof push === 'object') throw new ForgeError('refused', push.refusal);
    return push === 'pushed' ? 'merged' : 'overtaken';
  }
}
