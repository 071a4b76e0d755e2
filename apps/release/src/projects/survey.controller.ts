import { Any } from 'typeorm';
import * as api from '#contracts/release/v1/survey';
import { Database } from '#database';
import { GitError } from '#git';
import { Refusal } from '#refusal';
import { Allow, type Handlers, Serves, servicesOnly } from '#service';
import { cardNumberIn } from '#workflow';
import { refuseForgeError } from '../forges/forge-error.js';
import { unreachable } from '../git/failures.js';
import { PullRequestEntity } from '../pull-requests/pull-request.entity.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import { readMergeLog } from '../repositories/own-refs.js';
import { withProjectLock } from '../repositories/project-locks.js';
import { RepositoryEntity, requireRepository } from '../repositories/repository.entity.js';

const MOST_COMMITS = 10_000;

/** A larger number is probably a date, and must not use up the project's card numbers. */
const HIGHEST_CARD = 1_000_000;

const notNow = (sentence: string) => new Refusal('FAILED_PRECONDITION', 'NO_SURVEY', sentence);

@Serves(api.SurveyServiceDefinition)
export class SurveyController implements Handlers<api.SurveyServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly mirrors: MirrorsService,
  ) {}

  @Allow(servicesOnly)
  async surveyRepository({ project, branchTemplate }: api.SurveyRepositoryRequest) {
    const repository = await requireRepository(this.database.manager, project);
    let survey: api.Survey | undefined;
    await withProjectLock(this.database, project, async (lost) => {
      survey = await this.survey(repository, branchTemplate, lost);
    }).catch((error: unknown) => {
      if (error instanceof GitError) throw notNow(unreachable(repository.url, error));
      refuseForgeError(error);
    });
    if (survey) return survey;
    throw notNow(`The repository of ${project} is busy; ask again.`);
  }

  private async survey(repository: RepositoryEntity, template: string, signal: AbortSignal) {
    const { project, baseBranch } = repository;
    const mirror = this.mirrors.of(repository);
    const base = (await mirror.refresh([baseBranch], signal)).get(baseBranch);
    const logged = await readMergeLog(mirror, project, signal);
    const refs = [...(await mirror.listRefs('refs/*')).keys()];
    const under = (folder: string) =>
      refs.filter((ref) => ref.startsWith(folder)).map((ref) => ref.slice(folder.length));
    const subjects =
      base && (await mirror.git.run(['log', `-${MOST_COMMITS}`, '--format=%s', base]));

    const keys = [subjects, ...under('refs/yardmaster/saved/'), ...logged.map(({ card }) => card)];
    const named = keys.join('\n').matchAll(new RegExp(`(?<![\\w-])${project}-(\\d+)\\b`, 'g'));
    const numbers = [
      ...[...named].map(([, number]) => Number(number)),
      ...under('refs/heads/').map((branch) => cardNumberIn(template, project, branch) ?? 0),
    ];

    const merges = logged.flatMap(({ commit, ...card }) => (commit ? { ...card, commit } : []));
    const recorded = await this.database.manager.find(PullRequestEntity, {
      select: { mergedCommit: true },
      where: { project, mergedCommit: Any(merges.map(({ commit }) => commit)) },
    });
    const known = new Set(recorded.map(({ mergedCommit }) => mergedCommit));
    return {
      lastCard: numbers.reduce(
        (last, each) => (each > last && each <= HIGHEST_CARD ? each : last),
        0,
      ),
      merges: merges.filter(({ commit }) => !known.has(commit)),
    };
  }
}
