import type { Runner } from '#contracts/fleet/v1/fleet';
import type { Finding } from './examinations.js';

const SUFFIX = ' sign-in';
const MOST_NAMED = 5;

/**
 * A runner keeps the environment that it was started in, so this shell's sign-in says nothing of one
 * that is running. It is then only a note, for the next start.
 */
export function forThisShell(finding: Finding, connected: Runner[]): Finding {
  if (!finding.name.endsWith(SUFFIX)) return finding;
  const state = connected.length > 0 ? 'note' : finding.state;
  return {
    ...finding,
    state,
    message: `For a runner that is started from this shell: ${finding.message}`,
  };
}

/** What the connected runners themselves say of each agent program that they have. */
export function signInsOf(connected: Runner[]): Finding[] {
  const offers = connected.flatMap(({ name: runner, advertisement }) =>
    (advertisement?.programs ?? [])
      .filter(({ name, problem }) => !problem && name !== 'command')
      .map((program) => ({ ...program, runner })),
  );
  return [...new Set(offers.map(({ name }) => name))].map((program) => {
    const all = offers.filter(({ name }) => name === program);
    const lacking = all.filter(({ signInHint }) => signInHint);
    const name = `${program} on the runners`;
    if (lacking.length === 0)
      return { name, state: 'ok', message: `No sign-in is missing on ${namesOf(all)}.` };
    return { name, state: 'problem', message: `On ${namesOf(lacking)}: ${lacking[0]?.signInHint}` };
  });
}

function namesOf(offers: { runner: string }[]): string {
  const names = offers.slice(0, MOST_NAMED).map(({ runner }) => runner);
  const rest = offers.length - names.length;
  return rest > 0 ? `${names.join(', ')} and ${rest} more` : names.join(', ');
}
