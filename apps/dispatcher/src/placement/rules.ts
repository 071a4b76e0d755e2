import type { Load, Runner } from '../runners/runner.query.js';
import type { Candidate } from './candidate.query.js';
import { allowedProject } from './rules/allowed-project.rule.js';
import { available } from './rules/available.rule.js';
import { connected } from './rules/connected.rule.js';
import { drained } from './rules/drained.rule.js';
import { exclusiveResource } from './rules/exclusive-resource.rule.js';
import { freeSlot } from './rules/free-slot.rule.js';
import { preferredRunner } from './rules/preferred-runner.rule.js';
import { program } from './rules/program.rule.js';
import { projectLimit } from './rules/project-limit.rule.js';
import { recorder } from './rules/recorder.rule.js';
import { requiredRunner } from './rules/required-runner.rule.js';
import { isWait, type Rule, type Verdict } from './rules/rule.js';
import { tags } from './rules/tags.rule.js';
import { earliestReset, usageLimit } from './rules/usage-limit.rule.js';
import { worktree } from './rules/worktree.rule.js';

/** Can a runner do the job? These read only the advertisement and what the job's lane stands for. */
const FIT: Rule[] = [connected, allowedProject, requiredRunner, tags, program, recorder, available];

/** Is it the job's turn? What a further runner would not clear comes before the slots. */
const TURN: Rule[] = [
  usageLimit,
  drained,
  exclusiveResource,
  worktree,
  projectLimit,
  freeSlot,
  preferredRunner,
];

const ALL = [...FIT, ...TURN];

/** The runners on which a job may start now, or what it waits for. */
export function judge(job: Candidate, runners: Runner[], load: Load): Verdict {
  return sift(ALL, job, runners, load);
}

/** As `judge`, for many jobs: the runners are sifted once for all that need the same. */
export function judgeMany(runners: Runner[], load: Load): (job: Candidate) => Verdict {
  const fitting = new Map<string, Verdict>();
  return (job) => {
    const needs = JSON.stringify([job.lane, job.tags]);
    const fit = fitting.get(needs) ?? sift(FIT, job, runners, load);
    fitting.set(needs, fit);
    return isWait(fit) ? fit : sift(TURN, job, fit, load);
  };
}

/** Whether one of these runners could do the job, were nothing else running. */
export function fitsAny(job: Candidate, runners: Runner[]): boolean {
  return !isWait(sift(FIT, job, runners, () => 0));
}

/** When the first runner that could do the job is past its usage limit, if all are at one. */
export function limitedUntil(job: Candidate, runners: Runner[]): Date | undefined {
  const fitting = sift(FIT, job, runners, () => 0);
  return isWait(fitting) ? undefined : earliestReset(job, fitting);
}

function sift(rules: Rule[], job: Candidate, runners: Runner[], load: Load): Verdict {
  let verdict: Verdict = runners;
  for (const rule of rules) {
    if (isWait(verdict)) break;
    verdict = rule(job, verdict, load);
  }
  return verdict;
}
