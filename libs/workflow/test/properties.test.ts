import fc from 'fast-check';
import { columnOf, countsWip, decide, has, statusOf } from '#workflow';
import { play, scenarios } from './scenarios.js';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 150);

// Shrinking a scenario takes minutes; a failure comes with the board's story instead.
const always = (holds) =>
  fc.assert(fc.property(scenarios, holds), { seed: SEED, numRuns: RUNS, endOnFailure: true });

/** Far cheaper than `expect`, in checks that run some hundred thousand times. */
function ensure(holds, complaint) {
  if (!holds) throw new Error(complaint());
}

const positionOf = ({ columns }, slug) => columns.findIndex((each) => each.slug === slug);

test('hops always end: no card passes a column three times without a round or a manual move', () => {
  always((scenario) => {
    let seen = 0;
    play(scenario, ({ events }) => {
      const entries = events.slice(seen).map(({ card, move }) => `${card.key} ${move.to.slug}`);
      seen = events.length;
      for (const entry of entries) {
        ensure(entries.filter((each) => each === entry).length <= 3, () => entries.join(', '));
      }
    });
  });
});

test('no key or round gets a card into a protected or done column', () => {
  always((scenario) => {
    for (const { card, move } of play(scenario).events) {
      const { from, to, by, cause } = move;
      const who = by.kind === 'board' ? cause : by.approver ? 'approver' : by.kind;
      const complaint = () => `${who} moved ${card.key} to ${to.slug}`;
      if (has(to, 'protected') && from !== to) {
        ensure(who === 'approver' || (who === 'approve' && card.preApproved), complaint);
      }
      const reviewLeadsThere = card.rounds.some(
        ({ verdict, playbook }) => verdict === 'approve' && playbook.to === to.slug,
      );
      const completers = ['approver', 'person', 'merge', 'close', reviewLeadsThere && 'playbook'];
      if (has(to, 'done')) ensure(completers.includes(who), complaint);
    }
  });
});

test('WIP is exceeded by no more than people have overridden', () => {
  const isStory = ({ type }) => type === 'story' || type === 'bug';
  always((scenario) => {
    play(scenario, ({ workflow, cards, events }) => {
      const inside = cards.filter(
        (card) => !card.archived && countsWip(columnOf(workflow, card.column)),
      );
      const stories = inside
        .filter(isStory)
        .map((card) => card.ancestors.findLast(isStory) ?? card);
      const epics = inside.filter(({ type }) => type === 'epic');
      const overrides = events.filter(
        ({ overrode, move }) => overrode && move.by.kind === 'person',
      );
      ensure(new Set(stories).size <= workflow.wip.stories + overrides.length, () => 'stories');
      ensure(epics.length <= workflow.wip.epics + overrides.length, () => 'epics');
    });
  });
});

test('every open card is running or has a waiting sentence', () => {
  always((scenario) => {
    play(scenario, ({ workflow, cards }) => {
      for (const card of cards.filter((each) => statusOf(workflow, each) === 'open')) {
        const sentence =
          /^[A-Z\d].*\.$/.test(card.sentence) && !/undefined|null/.test(card.sentence);
        ensure(card.live.length > 0 || sentence, () => `${card.key}: ${card.sentence}`);
        const offersRun = /press Run/.test(card.sentence) && !card.actions.includes('run');
        const offersMerge = /approver can/.test(card.sentence) && !card.actions.includes('merge');
        ensure(!offersRun && !offersMerge, () => `${card.key} cannot do as told: ${card.sentence}`);
      }
    });
  });
});

test('deciding only the affected cards leaves none with something to do or a stale sentence', () => {
  always((scenario) => {
    play(scenario, ({ cards, now }) => {
      // Cards whose time has come are looked at one after the other.
      for (const card of cards.filter(({ decision }) => !(decision.lookAgainAt <= now))) {
        const fresh = decide(card.situation);
        const same = fresh.kind === card.decision.kind && fresh.waiting?.message === card.sentence;
        // A limit that fills up wakes nobody: what a card was waiting for is still true.
        const alsoWip = card.decision.kind === 'wait' && fresh.waiting?.reason.startsWith('wip');
        ensure(
          same || alsoWip,
          () => `${card.key} says "${card.sentence}", not ${JSON.stringify(fresh)}`,
        );
      }
    });
  });
});

/** The review playbooks that come with or after the first work, on the way that a card must take. */
function judgesOf(workflow, { type }) {
  const at = (slug) => positionOf(workflow, slug);
  const mine = workflow.playbooks.filter(({ types }) => types.length === 0 || types.includes(type));
  const onTheWay = mine.filter(({ from }) => columnOf(workflow, from).role !== 'revision');
  const built = Math.min(
    ...onTheWay.filter(({ kind }) => kind === 'work').map(({ from }) => at(from)),
  );
  const judges = onTheWay.filter(({ kind, from }) => kind === 'review' && at(from) >= built);
  // An author may lead a playbook around later reviews, but not around the first.
  const skips = ({ from, working, to }) => at(to) > at(working ?? from) + 1 || !!working;
  const isLeftOut = (judge) =>
    mine.some(
      (each) => skips(each) && at(each.from) < at(judge.from) && at(each.to) > at(judge.from),
    );
  return judges.filter((judge) => judge.from === judges[0].from || !isLeftOut(judge));
}

function approverVouched({ workflow, events }, card) {
  const forward = ({ from, to }) =>
    has(to, 'merges_pr') ||
    has(from, 'deferred') ||
    from.role === 'revision' ||
    positionOf(workflow, to.slug) > positionOf(workflow, from.slug);
  const moved = events.some(
    ({ card: its, move, commit }) =>
      its === card && commit === card.merging && move.by.approver && forward(move),
  );
  return moved || card.presses.includes(card.merging);
}

test('a merge is wanted only at a commit that was judged as the workflow asks', () => {
  always((scenario) => {
    play(scenario, (board) => {
      for (const card of board.cards.filter(({ merging }) => merging)) {
        const { judgedCommit, state, checks, conflict } = card.pullRequest;
        const sound = state === 'open' && checks !== 'failed' && !conflict && !card.live.length;
        ensure(sound && card.merging === judgedCommit, () => `${card.key} is not fit to merge`);
        const last = card.rounds.findLast(({ kind }) => kind === 'work');
        const pressed = card.presses.includes(card.merging);
        ensure(pressed || last.phase === 'finished', () => `${card.key} is unfinished`);
        if (approverVouched(board, card)) continue;

        const byRound = card.rounds.some(
          ({ kind, commit }) => kind === 'work' && commit === card.merging,
        );
        ensure(byRound, () => `no round pushed the head of ${card.key}`);
        const here = columnOf(board.workflow, card.column);
        const auto = board.settings.autoMerge && board.workflow.autoMergeColumn === here.slug;
        ensure(auto || has(here, 'merges_pr'), () => `nobody asked to merge ${card.key}`);
        ensure(!has(here, 'merges_pr') || card.preApproved, () => `${card.key} lacks an approval`);
        ensure(checks !== 'none' || board.settings.mergeUnchecked, () => 'it has no checks');
        const reviewedHere = card.rounds.some(
          ({ visit, verdict }) => verdict && visit === card.state.visit,
        );
        ensure(!reviewedHere || !board.settings.humanReview, () => 'no person has looked at it');
        for (const judge of judgesOf(board.workflow, card)) {
          const approved = card.rounds.some(
            ({ agent, verdict, commit }) =>
              agent === judge.agent && verdict === 'approve' && commit === card.merging,
          );
          ensure(approved, () => `${judge.agent} in ${judge.from} has not approved ${card.key}`);
        }
      }
    });
  });
});

/** Each column takes the name and the slug of the next, so that any reliance on them misleads. */
function renamed(workflow) {
  const { columns, playbooks, reviewChain, newCards, autoMergeColumn } = workflow;
  const next = (slug) => columns[(positionOf(workflow, slug) + 1) % columns.length];
  const to = (slug) => slug && next(slug).slug;
  return {
    ...workflow,
    columns: columns.map((each) => ({
      ...each,
      ...{ name: next(each.slug).name, slug: to(each.slug), moves: each.moves.map(to) },
    })),
    playbooks: playbooks.map((each) => ({
      ...each,
      ...{ from: to(each.from), working: to(each.working), to: to(each.to) },
    })),
    reviewChain: reviewChain.map((each) => ({ ...each, column: to(each.column) })),
    ...{ newCards: to(newCards), autoMergeColumn: to(autoMergeColumn) },
  };
}

test('renaming every column changes nothing', () => {
  const story = (scenario) => {
    const { workflow, events, cards } = play(scenario);
    return [
      ...events.map(
        ({ card, move }) => `${card.key} ${move.cause} ${positionOf(workflow, move.to.slug)}`,
      ),
      ...cards.map(({ reason, merging, actions, rounds }) =>
        [
          reason,
          merging,
          ...actions,
          ...rounds.flatMap(({ agent, phase }) => [agent, phase]),
        ].join(),
      ),
    ];
  };
  always((scenario) => {
    expect(story({ ...scenario, workflow: renamed(scenario.workflow) })).toEqual(story(scenario));
  });
});

test('the scenarios reach the states that those properties are about', () => {
  const counts = {};
  for (const scenario of fc.sample(scenarios, { seed: SEED, numRuns: RUNS })) {
    const reached = new Set();
    const { events } = play(scenario, (board) => {
      for (const card of board.cards) {
        reached.add(`waits for ${card.reason}`);
        if (!card.merging) continue;
        if (approverVouched(board, card)) reached.add('approved merge');
        else reached.add(judgesOf(board.workflow, card).length ? 'reviewed merge' : 'plain merge');
      }
    });
    for (const { move, overrode } of events) {
      reached.add(overrode ? 'override' : `moves by ${move.cause}`);
    }
    for (const state of reached) counts[state] = (counts[state] ?? 0) + 1;
  }
  if (process.env.RUNS) console.log(counts);

  const moves =
    'express epic under parent_pulls sendback approve carry playbook rejection new_commit merge';
  const waits =
    'run wip_stories wip_epics dependency children tasks filer answer retry loop checks human_review brief_limit';
  const states = [
    ...['approved merge', 'reviewed merge', 'plain merge', 'override'],
    ...moves.split(' ').map((cause) => `moves by ${cause}`),
    ...waits.split(' ').map((reason) => `waits for ${reason}`),
  ];
  expect(states.filter((state) => !(counts[state] >= 3))).toEqual([]);
});
