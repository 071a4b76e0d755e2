import { Injectable } from '@nestjs/common';
import { ProjectServiceDefinition } from '#contracts/board/v1/project';
import type { DemoSettings, UpdateDemoSettingsRequest } from '#contracts/demo/v1/demo';
import { Database } from '#database';
import { checkVersion, Refusal } from '#refusal';
import { Peers } from '#service';
import { ProjectEntity, settingsOf } from '../recordings/project.entity.js';
import { RecordingsService } from '../recordings/recordings.service.js';
import { TriageService } from '../recordings/triage.service.js';

const MOST_PATHS = 50;
const LONGEST_PATH = 200;
/** Glob matching backtracks, and each further star multiplies the cost of a long file name. */
const MOST_STARS = 5;

@Injectable()
export class DemoSettingsService {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly recordings: RecordingsService,
    private readonly triage: TriageService,
  ) {}

  async read(project: string): Promise<DemoSettings> {
    const { enabled, uiPaths, version } = await settingsOf(this.database.manager, project);
    return { enabled, uiPaths, version };
  }

  async update(request: UpdateDemoSettingsRequest): Promise<DemoSettings> {
    const { project, enabled, uiPaths, version } = request;
    const paths = uiPaths.map((path) => path.trim());
    checkPaths(paths);
    await this.peers.client(ProjectServiceDefinition).getProject({ project });
    await this.database.transaction(async (tx) => {
      await tx.query('INSERT INTO projects (project) VALUES ($1) ON CONFLICT DO NOTHING', [
        project,
      ]);
      const lock = { mode: 'for_no_key_update' } as const;
      const row = await tx.findOneOrFail(ProjectEntity, { where: { project }, lock });
      checkVersion(version, row.settingsVersion, `The demo set-up of ${project}`);
      await tx.update(
        ProjectEntity,
        { project },
        {
          enabled: enabled ?? row.enabled,
          uiPaths: paths.length > 0 ? paths : row.uiPaths,
          settingsVersion: row.settingsVersion + 1,
        },
      );
      await this.recordings.applySettings(tx, project);
    });
    this.triage.wake();
    return this.read(project);
  }
}

function checkPaths(paths: string[]): void {
  if (paths.length > MOST_PATHS) {
    const sentence = `There can be at most ${MOST_PATHS} UI paths; use wider ones, such as src/**.`;
    throw new Refusal('INVALID_ARGUMENT', 'LIMIT', sentence);
  }
  for (const path of paths) {
    const stars = path.match(/\*+/g)?.length ?? 0;
    if (/^[^/!]/.test(path) && path.length <= LONGEST_PATH && stars <= MOST_STARS) continue;
    const sentence = `"${path.slice(0, LONGEST_PATH)}" is no UI path; write a glob from the repository's root, such as src/**, with no leading / or !, and at most ${LONGEST_PATH} characters and ${MOST_STARS} wildcards.`;
    throw new Refusal('INVALID_ARGUMENT', 'UI_PATH', sentence);
  }
}
