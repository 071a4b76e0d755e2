import { execa } from 'execa';
import { shell } from '../src/processes/shell.js';

test.each([
  ['a line that fails', 'echo one\nfalse\necho two', 1, 'one'],
  ['a list whose first half fails', '(exit 3) && echo one\necho two', 3, ''],
  ['a negation that fails', '! true\necho two', 1, ''],
  ['a line in a loop that fails', 'for n in 1 2; do\n  false\n  echo $n\ndone', 1, ''],
  ['a failure that is handled', 'false || true\nif false; then\n  :\nfi\necho two', 0, 'two'],
  ['comments and empty lines', '# first\n\nword=one # second\necho $word\n# last', 0, 'one'],
  ['continued lines', 'echo one \\\n  two &&\n  echo three', 0, 'one two\nthree'],
  ['quoted lines', "echo 'one\ntwo'\ncat <<END\n}\nfalse\nEND", 0, 'one\ntwo\n}\nfalse'],
  ['one line, which runs as it is', 'false; echo two', 0, 'two'],
])('a script with %s', async (_, script, exitCode, stdout) => {
  const [program, ...args] = shell(script);
  expect(await execa(program, args, { reject: false })).toMatchObject({ exitCode, stdout });
});
