import type { Mirror } from '../../git/mirror.js';
import { fastForward } from '../../git/push.js';
import { findRepository } from '../../git/repository-lookup.js';
import { ForgeError } from '../forge-error.js';
import type { Forge, ForgeSettings, MergeAnswer, MergeRequest } from '../forge.js';
import { rebased, squashed } from './squash-and-rebase.js';

/** Plain git at any path or URL. It merges by pushing, with the machine's own credentials. */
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
    if (typeof push === 'object') throw new ForgeError('refused', push.problem);
    return push === 'pushed' ? 'merged' : 'overtaken';
  }
}
