import { Injectable } from '@nestjs/common';
import { isAbsolute } from 'node:path';
import type { Mirror } from '../git/mirror.js';
import { savedRefsOf } from '../repositories/own-refs.js';
import { ReleaseSettings } from '../settings.js';

/** A remote sends all its refs whatever the pattern, so a project's cards share one listing. */
@Injectable()
export class SavedRefsService {
  private readonly listings = new Map<string, Promise<Map<string, string>>>();

  constructor(private readonly settings: ReleaseSettings) {}

  async list(mirror: Mirror, card: string, allowStale: boolean): Promise<Map<string, string>> {
    const shared = allowStale && !isAbsolute(mirror.url);
    const all = await (shared ? this.recent(mirror) : mirror.listRefs(`${savedRefsOf(card)}*`));
    return new Map([...all].filter(([ref]) => ref.startsWith(savedRefsOf(card))));
  }

  /** A failure is cached too, so that open pages do not hammer a forge that is down. */
  private recent(mirror: Mirror): Promise<Map<string, string>> {
    const { folder } = mirror.git;
    const earlier = this.listings.get(folder);
    if (earlier) return earlier;
    const listing = mirror.listRefs('refs/yardmaster/saved/*');
    this.listings.set(folder, listing);
    setTimeout(() => this.listings.delete(folder), this.settings.RELEASE_POLL_MS).unref();
    return listing;
  }
}
