import type { Load, Runner } from '../runners/runner.js';
import type { Candidate } from './candidates.js';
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
import { isWait, type Rule, type RuleResult } from './rules/rule.js';
import { signedIn, signIn, signInSentence } from './rules/sign-in.rule.js';
import { tags } from './rules/tags.rule.js';
import { earliestReset, usageLimit } from './rules/usage-limit.rule.js';
import { worktree } from './rules/worktree.rule.js';

/** Can a runner do the job at all? These read only the advertisement and the lane's requirements. */
const FIT: Rule[] = [connected, allowedProject, requiredRunner, tags, program, recorder, available];

/** Can the job start now? Causes that another runner would not clear come before the slots. */
const READY: Rule[] = [
  signIn,
  usageLimit,
  drained,
  exclusiveResource,
  worktree,
  projectLimit,
  freeSlot,
  preferredRunner,
];

const ALL = [...FIT, ...READY];

/** The runners on which a job may start now, or what it waits for. */
export function evaluate(job: Candidate, runners: Runner[], load: Load): RuleResult {
  return applyRules(ALL, job, runners, load);
}

/** Like `evaluate`, but applies the FIT rules only once for all jobs with the same requirements. */
export function evaluateMany(runners: Runner[], load: Load): (job: Candidate) => RuleResult {
  const fitting = new Map<string, RuleResult>();
  return (job) => {
    const needs = JSON.stringify([job.lane, job.tags]);
    const fit = fitting.get(needs) ?? applyRules(FIT, job, runners, load);
    fitting.set(needs, fit);
    return isWait(fit) ? fit : applyRules(READY, job, fit, load);
  };
}

/** Whether one of these runners could do the job if it were idle. */
export function fitsAny(job: Candidate, runners: Runner[]): boolean {
  return !isWait(applyRules(FIT, job, runners, () => 0));
}

/** Why no runner that fits the job has an account to run it on: their sign-ins, or their usage limits. */
export function accountWait(job: Candidate, runners: Runner[]) {
  const result = applyRules(FIT, job, runners, () => 0);
  const fitting = isWait(result) ? [] : result;
  const usable = signedIn(job, fitting);
  return {
    signInProblem: signInSentence(job, fitting) ?? null,
    limitedUntil: (usable && earliestReset(job, usable)) ?? null,
  };
}

function applyRules(rules: Rule[], job: Candidate, runners: Runner[], load: Load): RuleResult {
  let result: RuleResult = runners;
  for (const rule of rules) {
    if (isWait(result)) break;
    result = rule(job, result, load);
  }
  return result;
}
