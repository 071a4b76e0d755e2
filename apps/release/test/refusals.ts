import { Result } from '#contracts/dispatcher/v1/job';

/** The status of a job that failed after it was refused these hosts. */
export const refused = (...hosts) => ({
  progress: { refusedHosts: hosts.map((entry) => ({ entry })) },
  outcome: { result: Result.FAILED, needsPerson: true, hostRefused: true, summary: 'Refused.' },
});
