import { MoreThan } from 'typeorm';
import * as api from '#contracts/review/v1/report';
import { Database } from '#database';
import type { CallerOf } from '#identity';
import { pageOf, readPage } from '#paging';
import { Refusal } from '#refusal';
import { Allow, type Handlers, readers, Serves } from '#service';
import { checkSize, cleanReport } from './clean-report.js';
import { ReportEntity } from './report.entity.js';
import { noReport, ReportsService } from './reports.service.js';

const MOST_EDITS = 100;

function versionOf({ number, agent, roundNumber, saveTime }: ReportEntity): api.ReportVersion {
  return { number, agent, roundNumber, saveTime };
}

@Serves(api.ReportServiceDefinition)
export class ReportController implements Handlers<api.ReportServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly reports: ReportsService,
  ) {}

  @Allow({ round: true })
  attachReport({ html }: api.AttachReportRequest, caller: CallerOf<'round'>) {
    return this.save(caller, () => html);
  }

  @Allow({ round: true })
  editReport({ edits }: api.EditReportRequest, caller: CallerOf<'round'>) {
    return this.save(caller, (latest) => {
      if (!latest) throw noReport(caller.card);
      return editReport(latest.html, edits);
    });
  }

  @Allow(readers)
  async getReport({ card, version }: api.GetReportRequest) {
    const latest = await this.database.manager.countBy(ReportEntity, { card });
    if (latest === 0) throw noReport(card);
    const number = version ?? latest;
    if (number < 1 || number > latest) {
      const sentence = `The report of ${card} has no version ${number}; its latest is ${latest}.`;
      throw new Refusal('NOT_FOUND', 'NO_VERSION', sentence);
    }
    const row = await this.database.manager.findOneByOrFail(ReportEntity, { card, number });
    return { version: versionOf(row), html: row.html };
  }

  @Allow(readers)
  async listReportVersions(request: api.ListReportVersionsRequest) {
    const page = readPage(request);
    const after = Number(/^\d{1,9}$/.exec(page.after ?? '')?.[0] ?? 0);
    const rows = await this.database.manager.find(ReportEntity, {
      select: { card: true, number: true, agent: true, roundNumber: true, saveTime: true },
      where: { card: request.card, number: MoreThan(after) },
      order: { number: 'ASC' },
      take: page.size + 1,
    });
    const { items, nextPageToken } = pageOf(rows, page, ({ number }) => `${number}`);
    return { versions: items.map(versionOf), nextPageToken };
  }

  private save(caller: CallerOf<'round'>, write: (latest: ReportEntity | null) => string) {
    const { card } = caller;
    return this.reports.asAuthor(caller, async (tx, { agent, number: roundNumber }) => {
      const latest = await tx.findOne(ReportEntity, { where: { card }, order: { number: 'DESC' } });
      const number = (latest?.number ?? 0) + (latest?.roundNumber === roundNumber ? 0 : 1);
      const cleaned = cleanReport(write(latest));
      const row = { card, number, roundNumber, agent, ...cleaned, saveTime: new Date() };
      await tx.upsert(ReportEntity, row, ['card', 'number']);
      return versionOf(row);
    });
  }
}

function editReport(saved: string, edits: api.ReportEdit[]): string {
  if (edits.length === 0 || edits.length > MOST_EDITS) {
    const sentence = `There are ${edits.length} edits; send from 1 to ${MOST_EDITS} at a time.`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  return edits.reduce((html, { find, replace }, index) => {
    const at = html.indexOf(find);
    if (at < 0 || html.includes(find, at + 1)) {
      const fault =
        at < 0
          ? 'is not in the report; read the report, which was cleaned on saving, and copy it from there'
          : 'stands more than once; add what surrounds it';
      const sentence = `Nothing was changed, because the text of edit ${index + 1} ${fault}.`;
      throw new Refusal('INVALID_ARGUMENT', 'EDIT', sentence);
    }
    const edited = html.slice(0, at) + replace + html.slice(at + find.length);
    checkSize(edited);
    return edited;
  }, saved);
}
