import * as engine from '#workflow';

export const approver = { kind: 'person', approver: true };
export const member = { kind: 'person', approver: false };
export const key = { kind: 'key', startsWork: false };
export const startingKey = { kind: 'key', startsWork: true };
export const agent = { kind: 'round' };

export class Refused extends Error {
  constructor({ reason, message }) {
    super(message);
    this.reason = reason;
  }

  /** The reason for which something is refused, or nothing if it was done. */
  static by(act) {
    try {
      act();
      return undefined;
    } catch (error) {
      if (error instanceof Refused) return error.reason;
      throw error;
    }
  }
}

/** A card of the board in memory, with what people, runners and the forge can do to it. */
export class TestCard {
  constructor(board, fields) {
    Object.assign(this, {
      ...{ title: 'Add a thing', type: 'story', description: '', criteria: [], tags: [] },
      ...{ archived: false, express: false, preApproved: false, assignee: null, parkedFor: null },
      ...{ dependencies: [], rounds: [], askers: [], presses: [], familyRounds: 0 },
      ...{ enteredAt: board.now, ...fields },
    });
    Object.defineProperty(this, 'board', { value: board });
  }

  get situation() {
    return this.board.situationOf(this);
  }
  get ancestors() {
    return this.parent ? [this.parent, ...this.parent.ancestors] : [];
  }
  get root() {
    return this.parent?.root ?? this;
  }
  get live() {
    return this.rounds.filter(engine.isLive);
  }
  /** The live rounds, as "work developer". */
  get running() {
    return this.live.map(({ kind, agent }) => `${kind} ${agent}`);
  }
  get reason() {
    return this.decision?.waiting?.reason;
  }
  get sentence() {
    return this.decision.waiting?.message;
  }
  /** The commit at which a merge is wanted. */
  get merging() {
    return this.decision.commit;
  }
  get actions() {
    return engine.possibleActions(this.situation, this.decision);
  }
  /** Its moves, as "cause slug". */
  get way() {
    const moves = this.board.events.filter(({ card, move }) => card === this && move.from);
    return moves.map(({ move }) => `${move.cause} ${move.to.slug}`);
  }

  // What people and keys do.

  move(slug, by = approver, { overrideWip } = {}) {
    return this.board.change(this, () => this.moveManually(slug, by, overrideWip));
  }
  refusalToMove(slug, by = member, options = {}) {
    return Refused.by(() => this.move(slug, by, options));
  }
  run(by = member) {
    this.require('run').unpark(by);
    return this.setState(() => engine.afterRun(this.situation, by));
  }
  stop() {
    return this.require('stop').setState(() => engine.afterStop(this.situation));
  }
  park(why = '') {
    return this.setState(() => engine.afterParking(this.situation, why));
  }
  pressMerge() {
    this.require('merge').presses.push(this.pullRequest.judgedCommit);
    return this.setState(() => engine.afterMergePressed(this.situation));
  }
  feedback() {
    return this.board.change(this.require('feedback'), () => {
      this.moveManually(engine.revisionColumn(this.board.workflow).slug, member);
      this.state = engine.afterFeedback(this.situation);
    });
  }
  comment(by = member) {
    return this.setState(() => engine.afterComment(this.situation, by));
  }
  answer() {
    const asker = this.askers.shift();
    return this.setState(() => engine.afterAnswer(this.situation, member, asker));
  }
  assign(assignee, by = member) {
    this.assignee = typeof assignee === 'string' ? { agent: assignee } : assignee;
    return this.setState(() => engine.afterAssignment(this.situation, by));
  }
  edit(fields) {
    return this.board.change(this, () => Object.assign(this, fields));
  }

  // What runners and agents do.

  begin(round = this.live[0]) {
    if (round.phase !== 'queued') return this;
    this.root.familyRounds += 1;
    return this.report(round, {
      phase: 'running',
      startedAt: this.board.now,
      heard: this.state.messages,
    });
  }
  hear(round = this.live[0]) {
    return this.report(round, { heard: this.state.messages });
  }
  push(round = this.live[0]) {
    this.tip = `c${++this.board.commits}`;
    return this.report(round, { commit: this.tip });
  }
  ask(round = this.live[0]) {
    return this.board.change(this, () => this.askers.push(round.agent));
  }
  end(phase, round = this.live[0], more = {}) {
    this.begin(round);
    const outcome = engine.isLive(round) && { phase, endedAt: this.board.now, ...more };
    return this.report(round, { settled: true, ...outcome });
  }
  /** The round fails, and its runner says that another try would end the same way. */
  failForGood(summary, round = this.live[0]) {
    return this.board.change(this.begin(round), () => {
      Object.assign(round, { settled: true, phase: 'failed', endedAt: this.board.now, summary });
      this.state = engine.afterLastingFailure(this.situation, summary);
    });
  }
  /** Finishes a round without a commit. A review approves. */
  finish(round = this.live[0]) {
    return this.end('finished', round, round.kind === 'review' ? { verdict: 'approve' } : {});
  }
  reject(round = this.live[0]) {
    return this.end('finished', round, { verdict: 'reject' });
  }
  /** A work round commits and finishes, and the forge reports on its checks. */
  build(checks = 'passed') {
    return this.begin().push().finish().checks(checks);
  }
  report(round, fields) {
    return this.board.change(this, () => Object.assign(round, fields));
  }

  // What the forge does.

  checks(checks, more = {}) {
    const seenCommit = engine.pushedCommit(this);
    const state = engine.isReady(this.situation) ? 'open' : 'draft';
    const { branch } = this.state;
    const commits = { head: this.tip, judgedCommit: this.tip, seenCommit };
    return this.facts({ number: 1, branch, state, ...commits, checks, conflict: false, ...more });
  }
  /** Somebody who is no agent of this board pushes to the branch. */
  foreignPush(checks = 'passed') {
    this.tip = `c${++this.board.commits}`;
    return this.checks(checks);
  }
  land() {
    return this.facts({ state: 'merged' });
  }
  facts(fields) {
    this.pullRequest = { ...this.pullRequest, ...fields };
    return this.setState(() => engine.afterNewFacts(this.situation));
  }

  private setState(state) {
    return this.board.change(this, () => (this.state = state()));
  }
  private require(action) {
    const refusal = engine.whyNotPossible(action, this.situation, engine.decide(this.situation));
    if (refusal) throw new Refused(refusal);
    return this;
  }
  private unpark(by) {
    if (by.kind === 'person') this.root.familyRounds = 0;
    else if (['loop', 'person'].includes(this.parkedFor)) {
      throw new Refused({ reason: 'parked', message: this.sentence });
    }
  }
  private moveManually(slug, by, overrideWip?) {
    const from = engine.columnHere(this.situation);
    const to = engine.columnOf(this.board.workflow, slug);
    const move = { from, to, by, cause: 'hand', overrideWip };
    this.unpark(by);
    this.board.admit(this, move);
    const verdict = engine.judgementIn(this.situation, move);
    if (verdict)
      this.state = engine.afterJudgement(
        this.situation,
        by.approver ? 'approver' : 'member',
        verdict,
      );
    this.board.move(this, move);
  }
}
