import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { selectRows } from '#database';

const DEFAULT_UI_PATHS = ['apps/web/**', '**/*.tsx', '**/*.css'];

@Entity('projects')
export class ProjectEntity {
  @PrimaryColumn('text') project!: string;
  @Column('boolean') enabled!: boolean;
  /** Empty until an owner chooses some. */
  @Column('text', { array: true }) uiPaths!: string[];
  /** The version of the two settings above, for optimistic locking. */
  @Column('integer') settingsVersion!: number;
  /** A copy of the board's setting. */
  @Column('text') setupCommand!: string;
}

export async function settingsOf(manager: EntityManager, project: string) {
  const [row] = await selectRows(manager, ProjectEntity, 'WHERE project = $1', [project]);
  return {
    enabled: row?.enabled ?? false,
    uiPaths: row?.uiPaths.length ? row.uiPaths : DEFAULT_UI_PATHS,
    version: row?.settingsVersion ?? 0,
    setupCommand: row?.setupCommand ?? '',
  };
}
