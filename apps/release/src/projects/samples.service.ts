import { Injectable } from '@nestjs/common';
import { mkdir, mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SampleRepository } from '#contracts/release/v1/repository';
import { Git } from '#git';
import { packagePath } from '#installation';
import { ReleaseSettings } from '../settings.js';

const SOURCE = packagePath('tools', 'sample-project');

/** Makes bare repositories that hold the sample project, its script agent included. */
@Injectable()
export class SamplesService {
  private readonly folder: string;

  constructor({ home }: ReleaseSettings) {
    // Samples are kept apart from the mirrors, which may be deleted at any time.
    this.folder = join(home, 'samples');
  }

  async create(): Promise<SampleRepository> {
    await mkdir(this.folder, { recursive: true });
    const git = new Git(await mkdtemp(join(this.folder, 'station-')));
    const fromSource = ['--git-dir=.', `--work-tree=${SOURCE}`];
    await git.run(['init', '--bare', '--template=', '--initial-branch=main']);
    await git.run([...fromSource, 'add', '--all', '--force']);
    await git.run([...fromSource, 'commit', '--message=Open the station']);

    const cards = await readFile(join(SOURCE, 'agent', 'cards.json'), 'utf8');
    return SampleRepository.create({
      url: git.folder,
      checkCommand: 'node --test',
      agentCommand: 'node agent/agent.js',
      uiPaths: ['panels/**', 'wishes/**', '*.js', '*.css'],
      cards: JSON.parse(cards) as SampleRepository['cards'],
    });
  }

  /** Does nothing for a repository that was not made here. */
  async remove(url: string): Promise<void> {
    const isSample = dirname(url) === (await realpath(this.folder).catch(() => undefined));
    if (isSample) await rm(url, { recursive: true, force: true, maxRetries: 3 });
  }
}
