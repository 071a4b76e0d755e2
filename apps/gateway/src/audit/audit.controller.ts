import * as api from '#contracts/gateway/v1/audit';
import { Database } from '#database';
import { type Caller, hasRole } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, daysAgo, type Handlers, Retention, Serves } from '#service';
import { GatewaySettings } from '../settings.js';
import { findEntries, type Search } from './entry-search.js';
import { EntryWriter } from './entry-writer.service.js';
import { firstIdAt } from './entry.js';
import { readFormat } from './export-formats.js';

/** This many entries of the largest size still fit in one gRPC message. */
const EXPORT_BATCH = 100;

/** A request need not name a project, so roles are checked here rather than by `@Allow`. */
@Serves(api.AuditServiceDefinition)
export class AuditController implements Handlers<api.AuditServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly writer: EntryWriter,
    retention: Retention,
    settings: GatewaySettings,
  ) {
    retention.deletes('audit_entry', 'id < $1', () => [firstIdAt(daysAgo(settings.AUDIT_DAYS))]);
  }

  @Allow({ person: true, key: true })
  async listAuditEntries(request: api.ListAuditEntriesRequest, caller: Caller) {
    const search = await this.searchFor(request, caller);
    const page = readPage(request);
    await this.writer.flush();
    const range = { before: page.after, limit: page.size + 1 };
    const rows = await findEntries(this.database.manager, search, range);
    const { items, nextPageToken } = pageOf(rows, page, ({ id }) => id);
    return { entries: items, nextPageToken };
  }

  @Allow({ person: true, key: true })
  async *exportAuditEntries(request: api.ExportAuditEntriesRequest, caller: Caller) {
    const search = await this.searchFor(request, caller);
    const { head, line } = readFormat(request.format);
    await this.writer.flush();
    let before: string | undefined;
    do {
      const range = { before, limit: EXPORT_BATCH };
      const entries = await findEntries(this.database.manager, search, range);
      yield { text: (before ? '' : head) + entries.map(line).join('') };
      before = entries[EXPORT_BATCH - 1]?.id;
    } while (before);
  }

  /** Only owners of every project may see the entries of a removed project that had the same key. */
  private async searchFor({ project, filter }: Search, caller: Caller): Promise<Search> {
    if (!hasRole(caller, project || '*', 'owner')) {
      const sentence = project
        ? `The audit log takes the role owner in ${project}; ask one of its owners.`
        : 'Only an admin can read the whole audit log; name a project that you own.';
      throw new Refusal('PERMISSION_DENIED', project ? 'ROLE' : 'ADMIN', sentence);
    }
    if (hasRole(caller, '*', 'owner')) return { project, filter };
    const [removed] = await this.database.manager.query<{ since: Date | null }[]>(
      'SELECT purge_time AS since FROM removed_project WHERE key = $1',
      [project],
    );
    return { project, filter, since: removed?.since ?? undefined };
  }
}
