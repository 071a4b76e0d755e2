import type { CardType, RoundKind } from './workflow.js';

export const LIVE_PHASES = ['queued', 'starting', 'running', 'waiting', 'background'] as const;
export type Phase = (typeof LIVE_PHASES)[number] | 'finished' | 'ended' | 'failed' | 'stopped';

export type RoundCause = 'playbook' | 'message' | 'fix' | 'filing' | 'release';
export type Assignee = { agent: string } | { person: string; name: string };
export type ParkReason =
  | 'person'
  | 'answer'
  | 'dependency'
  | 'resource'
  | 'usage_limit'
  | 'sign_in'
  | 'budget'
  | 'deploy'
  | 'loop'
  | 'intervention';

export interface Round {
  id: string;
  number: number;
  visit: number;
  agent: string;
  kind: RoundKind;
  cause: RoundCause;
  phase: Phase;
  branch: string | null;
  /** The commit that a work round has pushed, or that a review judges. */
  commit: string | null;
  verdict: 'approve' | 'reject' | null;
  summary: string;
  /** The number of the latest message that the agent has received. */
  heard: number;
  waitsForResource: boolean;
  /** The round stays queued until the model's usage limit resets. */
  limitedUntil: Date | null;
  /** The round stays queued until a runner is signed in. The sentence names one, and the remedy. */
  signInProblem: string | null;
  /** Since when the agent has been waiting for a person. */
  askedAt: Date | null;
  /** Since when the agent has had no output. It is set only after a long silence. */
  silentSince: Date | null;
  usage: { inputTokens?: number; outputTokens?: number; costUsd?: number } | null;
  /** The round's job has ended. A stopped round may still push until then. */
  settled: boolean;
  /** Null until a runner has taken the round. */
  startedAt: Date | null;
  endedAt: Date | null;
}

/** What the rules remember about a card between decisions. */
export interface WorkflowState {
  /**
   * Counts the card's visits. Every move begins one, except a carry: the automatic move into a
   * playbook's working column as its round starts.
   */
  visit: number;
  /** The column in which this visit began. */
  origin: string;
  /** Manual playbooks may start in this visit. */
  started?: boolean;
  stopped?: boolean;
  /** Set while a person has the card parked: the reason that they gave, which may be empty. */
  parkingNote?: string;
  /** Why a round failed, when another try would end the same way until a person acts. */
  intervention?: string;
  /** That failure followed the refusal of a host, so an owner's decision on the host lifts it. */
  hostRefused?: boolean;
  sentBack?: boolean;
  /** A new commit sent the card back here, so it needs another review but no more work. */
  judgedAgain?: boolean;
  /** The card holds a goal for the planner. */
  plan?: boolean;
  /** An agent or a key filed the card in the inbox, and no person has moved it yet. */
  suggested?: boolean;
  /** The card that somebody archived: this one, or the ancestor that took it along. */
  archivedWith?: string;
  /** The agent that files the cards of this approved analysis. */
  filer?: string;

  /** Counts the comments, answers and assignments that were meant for an agent. */
  messages: number;
  /** The agent that must receive the latest of those messages before the card moves on. */
  recipient?: string;

  /** What counts toward the loop limits since a person last acted. */
  loop: { afterRound: number; rejections: number; sendbacks: number };
  /** The number of the latest round after which the card's checks were green. */
  greenAfterRound?: number;
  /** Counts the requests to run the checks again. `base` says that the latest includes the base. */
  recheck?: { number: number; base: boolean };
  /** Somebody has pressed Run while the base failed the check, so that no longer holds up a fix. */
  fixDespiteBase?: boolean;

  /** How the latest visit to each column ended. */
  visitOutcomes: Record<string, 'left' | 'rejected'>;
  /** The commit with which the card passed its judging column. */
  approval?: { commit?: string; byHand: boolean };
  /** The people who have rejected the latest commit that anybody rejected. */
  rejection?: { commit: string; people: string[] };
  /** The commit at which an approver pressed Merge. */
  mergeCommit?: string;

  branch?: string;
  branchCount: number;
  /** Where the branch starts, if not at the base. */
  startCommit?: string;
  /** The dependency on whose unmerged work the branch was started. */
  stackedOn?: string;
  /** The card's previous base branch, kept until its pull request has moved to the new one. */
  formerBase?: string;
  /** The base was changed after this round, so only later verdicts count. */
  verdictsAfterRound?: number;
}

export interface Card {
  key: string;
  title: string;
  type: CardType;
  column: string;
  enteredAt: Date;
  archived: boolean;
  assignee: Assignee | null;
  express: boolean;
  preApproved: boolean;
  tags: string[];
  description: string;
  criteria: string[];
  /** The branch into which it merges, if it names one. Otherwise that is the project's. */
  baseBranch: string | null;
  parkedFor: ParkReason | null;
  state: WorkflowState;
  /** The oldest first. */
  rounds: Round[];
}

export function initialState(column: string): WorkflowState {
  const loop = { afterRound: 0, rejections: 0, sendbacks: 0 };
  return { visit: 1, origin: column, messages: 0, loop, visitOutcomes: {}, branchCount: 0 };
}

export function isLive({ phase }: Pick<Round, 'phase'>): boolean {
  return (LIVE_PHASES as readonly Phase[]).includes(phase);
}

export function assignedAgent({ assignee }: Card): string | undefined {
  return assignee && 'agent' in assignee ? assignee.agent : undefined;
}

export function roundsOfVisit({ rounds, state }: Card): Round[] {
  return rounds.filter(({ visit }) => visit === state.visit);
}

export function lastWorkRound({ rounds }: Card): Round | undefined {
  return rounds.findLast(({ kind }) => kind === 'work');
}
