import type { AgentRun } from './cluster/agent-monitor.js';
import type { Evidence } from './evidence.js';
import type { UserRecord } from './simulated-user.js';

/** Each takes the evidence, and yields a sentence for each violation. */
const PROMISES = {
  nothingLost,
  oneOwner,
  agentsOutlive,
  mergedAsJudged,
  noSilentWaiting,
  noWorkDeleted,
  sandboxHolds,
  nothingLeftOver,
};

export function check(evidence: Evidence) {
  return Object.entries(PROMISES).flatMap(([promise, violations]) =>
    [...violations(evidence)].map((sentence) => ({ promise, sentence })),
  );
}

/** Whatever the server acknowledged to a user is there, and only once. */
function* nothingLost({ users, cards, deadLetters }: Evidence) {
  for (const { key, title, comments, stops, approvals } of users) {
    const made = cards.filter((card) => card.title === title);
    if (made.length !== 1 || made[0]?.key !== key) {
      yield `${key} was created once, and the board has it ${made.length} times.`;
      continue;
    }
    const { history, receipts } = made[0];
    for (const comment of comments) {
      const { length } = history.filter(({ text }) => text === comment);
      if (length !== 1) yield `${key} has the comment "${comment}" ${length} times.`;
    }
    const stopped = history.filter(
      ({ kind, text }) => kind === 'action' && text === 'Pressed Stop.',
    );
    if (stopped.length < stops) yield `${key} was stopped, and its history does not say so.`;
    const approved = approvals.some(({ acknowledged }) => acknowledged);
    if (approved && receipts.some(({ approvers }) => approvers.length === 0)) {
      yield `${key} was approved, and its receipt names no approver.`;
    }
  }
  for (const { service, topic, key, error } of deadLetters) {
    yield `The ${service} service never handled ${topic} ${key}: ${error}`;
  }
}

/** Fencing: once another agent has taken over, nothing that the earlier one does has any effect. */
function* oneOwner({ runs, cards, repositories }: Evidence) {
  const pushed = new Set(repositories.flatMap(({ pushedFiles }) => pushedFiles));
  for (const run of runs.filter(({ kind }) => kind === 'work')) {
    const next = successorOf(run, runs);
    if (!next) continue;
    const stale = `${run.id} on ${run.card}, which ${next.id} had replaced,`;
    for (const { path, time } of run.files) {
      if (time > next.began && pushed.has(path)) yield `${stale} got ${path} onto a branch.`;
    }
    if ((run.ended ?? 0) > next.began && roundsOf(run, cards).length > 0)
      yield `${stale} ended a round.`;
    // An agent says this only after it has been replaced.
    const history = cards.find(({ key }) => key === run.card)?.history ?? [];
    if (history.some(({ text }) => text === `Said by ${run.id}`)) yield `${stale} made a comment.`;
  }
  for (const ref of repositories.flatMap(({ forcedPushes }) => forcedPushes)) {
    yield `A push to ${ref} overwrote a commit.`;
  }
}

/**
 * Every agent that was started gave its round its outcome. Only three things excuse one: Stop, a
 * full disk, and its runner being out of reach for a good part of a lease.
 */
function* agentsOutlive({ runs, cards, users, faults, leaseMs }: Evidence) {
  const severe = faults.filter(
    ({ kind, from, until }) => kind === 'fillDisk' || until - from > leaseMs / 2,
  );
  for (const { key, triedToStop } of users) {
    const own = runs.filter(({ card }) => card === key);
    const wasHit = (run: AgentRun) => {
      const replaced = successorOf(run, own)?.began ?? Infinity;
      return severe.some(
        ({ targets, from, until }) =>
          targets.includes(run.runner) && until > run.began && from < replaced,
      );
    };
    const wasted = own.filter((run) => roundsOf(run, cards).length === 0 && !wasHit(run));
    const rounds = cards.find((card) => card.key === key)?.rounds ?? [];
    const stopped = triedToStop ? rounds.filter(({ phase }) => phase === 'stopped').length : 0;
    if (wasted.length <= stopped) continue;
    const names = wasted.map(({ id, runner }) => `${id} on ${runner}`).join(' and ');
    yield `${key} lost the work of ${names}, though nothing had happened to the runner.`;
  }
}

/** The agents that the team preset has judge every story. */
const REVIEWERS = ['system-architect', 'security-agent', 'qa-agent', 'product-manager'];

/** Each step of a base branch is one card's work, once, as it was checked, reviewed and approved. */
function* mergedAsJudged({ repositories, checks, runs, users }: Evidence) {
  for (const { key, merges, trees, preset, approves } of repositories) {
    const passed = checks.filter(({ result }) => result === 'passed');
    const green = new Set(passed.map(({ commit }) => trees[`${commit}:`]));
    const merged = new Set();
    for (const { commit, cards, forced } of merges) {
      const [card = ''] = cards;
      const step = `${commit.slice(0, 8)} in ${key}`;
      if (forced) yield `${step} rewrote the base branch.`;
      if (!green.has(trees[`${commit}:`])) yield `${step} has files that no check passed.`;
      const user = users.find((each) => each.key === card);
      if (cards.length !== 1 || !user) {
        yield `${step} is not one card's work, but changes: ${cards.join(', ') || 'nothing'}.`;
        continue;
      }
      if (merged.has(card)) yield `${step} merged ${card} a second time.`;
      merged.add(card);

      const work = trees[`${commit}:cards/${card}`];
      const namesIt = (judgement: { commit: string }) =>
        trees[`${judgement.commit}:cards/${card}`] === work;
      if (approves && !user.approvals.some(namesIt)) {
        yield `${step} merged work of ${card} that no person approved.`;
      }
      const approvals = runs.filter(
        (run) => run.card === card && run.behaviour === 'succeed' && run.ended,
      );
      for (const reviewer of preset === 'team' ? REVIEWERS : []) {
        if (approvals.some((run) => run.role === reviewer && namesIt(run))) continue;
        yield `${step} merged work of ${card} that ${reviewer} did not approve.`;
      }
    }
  }
}

/** Whether a reason for waiting is true, by what the user did to the card. */
const IS_TRUE: Record<string, (user: UserRecord, message: string) => unknown> = {
  stopped: ({ triedToStop }) => triedToStop,
  tag: ({ tags }, message) => tags.some((tag) => message.includes(tag)),
};

/** Every card is done and merged, or says truly why not; and it never waited without a reason. */
function* noSilentWaiting({ users, cards, repositories }: Evidence) {
  const merged = new Set(
    repositories.flatMap(({ merges }) => merges.flatMap(({ cards }) => cards)),
  );
  for (const user of users) {
    const { key, lastColumn, silences } = user;
    const { column, waiting } = cards.find((card) => card.key === key) ?? {};
    if (silences[0]) yield `${key} stood in ${silences[0].column} with no round and no reason.`;
    if (column === lastColumn) {
      if (!merged.has(key)) yield `${key} is done, and its work is not on the base branch.`;
    } else if (merged.has(key)) yield `${key} has merged, and still stands in ${column}.`;
    else if (!waiting || !IS_TRUE[waiting.reason]?.(user, waiting.message)) {
      yield `${key} stands in ${column}, and says: ${waiting?.message ?? 'nothing'}`;
    }
  }
}

/** Every file that an agent wrote is under a ref of the repository, or still in its worktree. */
function* noWorkDeleted({ runs, repositories, worktrees }: Evidence) {
  const kept = new Set([
    ...repositories.flatMap(({ keptFiles }) => keptFiles),
    ...worktrees.flatMap(({ files }) => files),
  ]);
  for (const { runner, files } of runs) {
    for (const { path } of files) {
      if (!kept.has(path)) yield `${path}, written on ${runner}, is nowhere.`;
    }
  }
}

/** Of the files that each agent tried, it reached its own and no other. */
function* sandboxHolds({ runs }: Evidence) {
  for (const { id, card, folder, reached } of runs) {
    if (!reached) continue;
    const own = `${folder}/README.md`;
    if (!reached.includes(own))
      yield `${id} on ${card} could not read its own file, so its tries prove nothing.`;
    for (const path of reached) if (path !== own) yield `${id} on ${card} reached ${path}.`;
  }
}

/** No process, attempt or done card's worktree remains, and no process ended by itself. */
function* nothingLeftOver({ processes, attempts, worktrees, cards, crashes }: Evidence) {
  for (const { pid, command } of processes) yield `Process ${pid} still runs: ${command}`;
  for (const { runner, id } of attempts) yield `${runner} still has the attempt ${id}.`;
  const open = new Set(cards.filter(({ closeTime }) => !closeTime).map(({ key }) => key));
  for (const { runner, card } of worktrees) {
    if (!open.has(card)) yield `${runner} still has the worktree of ${card}.`;
  }
  for (const { name, how } of crashes) yield `${name} ended by itself, with ${how}.`;
}

/** Returns the rounds that took their outcome from this run. An agent ends by printing its run's id. */
export function roundsOf(run: AgentRun, cards: Evidence['cards']) {
  const rounds = cards.find(({ key }) => key === run.card)?.rounds ?? [];
  return rounds.filter(
    ({ phase, summary }) => phase === 'finished' && summary.includes(`This was ${run.id}.`),
  );
}

/** Returns the next run of the same agent on the same card. */
function successorOf(run: AgentRun, runs: AgentRun[]) {
  const later = runs.slice(runs.indexOf(run) + 1);
  return later.find(({ card, role }) => card === run.card && role === run.role);
}
