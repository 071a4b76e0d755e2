import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { selectRows } from '#database';

const USUAL_UI_PATHS = ['apps/web/**', '**/*.tsx', '**/*.css'];

@Entity('projects')
export class ProjectRow {
  @PrimaryColumn('text') project!: string;
  @Column('boolean') enabled!: boolean;
  /** Empty until an owner chooses some. */
  @Column('text', { array: true }) uiPaths!: string[];
  /** Of the two settings above. */
  @Column('integer') settingsVersion!: number;
  /** The board's setting. */
  @Column('text') setupCommand!: string;
}

export async function settingsOf(manager: EntityManager, project: string) {
  const [row] = await selectRows(manager, ProjectRow, 'WHERE project = $1', [project]);
  return {
    enabled: row?.enabled ?? false,
    uiPaths: row?.uiPaths.length ? row.uiPaths : USUAL_UI_PATHS,
    version: row?.settingsVersion ?? 0,
    setupCommand: row?.setupCommand ?? '',
  };
}
