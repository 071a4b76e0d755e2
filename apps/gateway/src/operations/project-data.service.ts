import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { Transaction } from '#database';
import { OF_PROJECTS_CARD, ProjectData } from '#service';
import { RevocationService } from '../people/revocation.service.js';
import { WEBHOOKS_CHANGED } from '../webhooks/webhook.service.js';

/** What the gateway deletes when a project is removed. The audit log is kept. */
@Injectable()
export class ProjectDataService extends ProjectData {
  readonly rows = [
    { table: 'webhook', where: 'project = $1' },
    { table: 'telegram_notice', where: OF_PROJECTS_CARD },
  ];

  constructor(
    private readonly revocations: RevocationService,
    private readonly bus: Bus,
  ) {
    super();
  }

  override async finish(tx: Transaction, project: string): Promise<void> {
    const remove = async (table: string, id: string) => {
      const sql = `DELETE FROM ${table} WHERE project = $1 RETURNING ${id} AS id`;
      const [rows] = await tx.query<[{ id: string }[]]>(sql, [project]);
      return rows.map((row) => row.id);
    };
    // Creating a key or an invitation takes this lock too, so none appears after the purge.
    await tx.lock(`members ${project}`);
    // Invitations go first, so that one accepted meanwhile has its membership deleted below.
    await remove('invitation', 'id');
    const holders = [
      ...(await remove('membership', 'person_id')),
      ...(await remove('api_key', 'id')),
    ];
    await tx.query('DELETE FROM project WHERE key = $1', [project]);
    tx.afterCommit(() => {
      for (const id of [...holders, project]) this.revocations.announce(id);
      this.bus.announce(WEBHOOKS_CHANGED);
    });
  }
}
