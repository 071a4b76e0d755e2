import { Injectable } from '@nestjs/common';
import { Bus } from '#bus';
import type { Transaction } from '#database';
import { OF_PROJECTS_CARD, ProjectData } from '#service';
import { Revocations } from './authentication/revocations.js';
import { WEBHOOKS_CHANGED } from './webhooks/webhooks.js';

/** The audit log stays. */
@Injectable()
export class GatewayData extends ProjectData {
  readonly rows = [
    { table: 'webhook', where: 'project = $1' },
    { table: 'telegram_notice', where: OF_PROJECTS_CARD },
  ];

  constructor(
    private readonly revocations: Revocations,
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
    // Owners take this lock to make a key or an invitation, so none slips in behind the purge.
    await tx.lock(`members ${project}`);
    // Before the members, among whom one that is being accepted then is.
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
