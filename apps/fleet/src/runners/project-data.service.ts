import { Injectable } from '@nestjs/common';
import type { Transaction } from '#database';
import { OF_PROJECTS_CARD, ProjectData } from '#service';
import { RunnersService } from './runners.service.js';

/** An empty list allows every project, so a token or runner that allowed only this one is revoked. */
@Injectable()
export class ProjectDataService extends ProjectData {
  readonly rows = [
    { table: 'secret', where: 'project = $1' },
    {
      table: 'transcript_chunk',
      where: `job IN (SELECT job FROM transcript WHERE ${OF_PROJECTS_CARD})`,
    },
    { table: 'transcript', where: OF_PROJECTS_CARD },
    {
      table: 'enrolment_token',
      where: '$1 = ANY(projects)',
      set: 'projects = array_remove(projects, $1), revoked = revoked OR projects <@ ARRAY[$1]',
    },
  ];

  constructor(private readonly runners: RunnersService) {
    super();
  }

  /** A pool's runners are left alone, because their projects come from the operator's settings. */
  override async finish(tx: Transaction, project: string): Promise<void> {
    const [runners] = await tx.query<[{ id: string; idle: boolean }[]]>(
      `UPDATE runner SET allowed_projects = array_remove(allowed_projects, $1)
        WHERE $1 = ANY(allowed_projects) AND pool IS NULL
        RETURNING id, allowed_projects = '{}' AS idle`,
      [project],
    );
    for (const runner of runners) if (runner.idle) await this.runners.remove(tx, runner);
  }
}
