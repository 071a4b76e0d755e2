import { Runner } from '#contracts/fleet/v1/fleet';
import { forThisShell, signInsOf } from '../../src/doctor/doctor.commands.js';

const runner = (name, signInHint?) =>
  Runner.create({
    name,
    advertisement: {
      programs: [
        { name: 'claude', signInHint },
        { name: 'codex', problem: 'It is not installed.' },
        { name: 'command' },
      ],
    },
  });
const inShell = (state) => ({ name: 'claude sign-in', state, message: 'Said.' });

it("takes a runner's sign-in from the runner, whatever this shell has", () => {
  const connected = [runner('mill'), runner('mill-2', 'Set the key.')];
  expect(signInsOf(connected)).toEqual([
    { name: 'claude on the runners', state: 'problem', message: 'On mill-2: Set the key.' },
  ]);
  expect(signInsOf([runner('mill')])).toMatchObject([{ state: 'ok' }]);
  for (const state of ['ok', 'problem']) {
    expect(forThisShell(inShell(state), connected).state).toBe('note');
  }
});

it("judges this shell's sign-in while no runner is connected, and says whose it is", () => {
  expect(forThisShell(inShell('problem'), [])).toMatchObject({
    state: 'problem',
    message: 'For a runner that is started from this shell: Said.',
  });
});
