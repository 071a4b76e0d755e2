import { Refusal } from '#rpc';
import { type Gateway, throughOutages } from '../gateway.client.js';

/**
 * The forge's credential is lent for a live attempt and may expire, so it is asked for anew for each
 * command, and kept nowhere. A project's attempts share a mirror, so any live one of them will do.
 */
export class GitCredentials {
  private readonly projects = new Map<string, string>();

  constructor(
    private readonly gateway: Gateway,
    private readonly signal: AbortSignal,
  ) {}

  async during<T>(attempt: string, project: string, work: () => Promise<T>): Promise<T> {
    this.projects.set(attempt, project);
    return work().finally(() => this.projects.delete(attempt));
  }

  /** Unset if the runner holds no live attempt in the project, or its repository has moved. */
  async authorization(project: string, url: string): Promise<string | undefined> {
    const { gateway, signal } = this;
    for (const [attempt, its] of this.projects) {
      if (its !== project) continue;
      const ask = () => gateway.forges.getGitCredential({ attempt }, { signal });
      const lent = await throughOutages(signal, ask).catch((error: unknown) => {
        if (error instanceof Refusal && error.reason === 'STALE_ATTEMPT') return undefined;
        throw error;
      });
      if (lent) return lent.url === url ? lent.authorization : undefined;
    }
    return undefined;
  }
}
