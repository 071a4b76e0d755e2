import { Job, type WantedJobs } from '#contracts/dispatcher/v1/job';
import { isLive, isUnmerged, playbookOfRound, tagsOfRound } from '#workflow';
import type { ProjectEntity } from '../storage/project.entity.js';
import { forkPointsOf, type RoundEntity } from '../storage/round.entity.js';
import type { CardSituation } from '../storage/situation-reader.js';

export const OWNER = 'board';

const ROUND_MINUTES = 120;
const CLEANUP_MINUTES = 15;

/** Every job that the card has in the queue or on a runner. */
export function wantedJobsOf(situation: CardSituation, project: ProjectEntity): WantedJobs {
  const { key, rounds, worktrees, queueOrder, baseBranch } = situation.card;
  const common = {
    project: project.key,
    card: key,
    cardUid: situation.card.uid,
    order: queueOrder,
    baseBranch: baseBranch ?? undefined,
  };
  const roundJobs = rounds
    .filter(({ settled }) => !settled)
    .map((round) => Job.create({ ...common, ...roundJob(situation, round, project) }));
  const cleanups = worktrees
    .filter(({ cleanup }) => cleanup)
    .map(({ runner, cleanup }) =>
      Job.create({
        ...common,
        id: cleanup,
        worktree: key,
        requiredRunner: runner,
        timeLimitSeconds: CLEANUP_MINUTES * 60,
        cleanup: {},
      }),
    );
  return { owner: OWNER, project: project.key, card: key, jobs: [...roundJobs, ...cleanups] };
}

function roundJob(situation: CardSituation, round: RoundEntity, project: ProjectEntity) {
  const { workflow, card } = situation;
  const playbook = playbookOfRound(situation, round);
  const agent = workflow.agents.find(({ name }) => name === round.agent);
  const isWork = round.kind === 'work';
  const earlier = card.rounds.findLast(
    ({ number, agent, kind, runner }) =>
      number < round.number && agent === round.agent && kind === round.kind && runner,
  );
  const lastWork = card.rounds.findLast(
    ({ number, kind, runner }) => number < round.number && kind === 'work' && runner,
  );
  const resumes = earlier?.branch === round.branch && (isWork || earlier?.visit === round.visit);
  const judged = round.kind === 'review' && isUnmerged(situation) ? round.commit : null;
  const newBranch = !card.rounds.some(
    ({ kind, branch, commit }) => kind === 'work' && branch === round.branch && commit,
  );
  return {
    id: round.id,
    tags: tagsOfRound(situation, round),
    timeLimitSeconds: (playbook?.timeLimitMinutes ?? ROUND_MINUTES) * 60,
    exclusive: playbook?.exclusive,
    worktree: isWork ? card.key : undefined,
    preferredRunner: (isWork ? lastWork : earlier)?.runner ?? undefined,
    stop: !isLive(round),
    lastMessage: card.state.messages,
    round: {
      kind: round.kind,
      program: agent?.program ?? round.program,
      command: agent?.command,
      model: playbook?.model ?? agent?.model,
      setupCommand: project.setupCommand,
      askFirst: project.askFirst,
      branch: ((isWork || !newBranch) && round.branch) || '',
      newBranch: isWork && newBranch,
      startCommit: (isWork ? card.state.startCommit : judged) ?? undefined,
      session: (resumes && earlier.session) || undefined,
      forkPoints: forkPointsOf(card.rounds.filter(({ number }) => number < round.number)),
    },
  };
}
