import type { Diagnosis } from '../diagnosis.js';
import { RunnerFolder } from '../disk/runner.folder.js';
import { readSettings } from '../settings.file.js';
import { Programs } from './programs.js';

/** One program that works is enough: that the others are missing is then no fault. */
export function diagnosePrograms(home: string): Diagnosis[] {
  const folder = new RunnerFolder(home);
  const programs = [...new Programs(readSettings(home, {}).programs).all]
    .filter(([name]) => name !== 'command')
    .map(([name, program]) => ({ ...program, name, problem: program.problem(folder) }));
  const anyWorks = programs.some(({ problem }) => !problem);

  return programs.flatMap(({ name, problem, release, signIn }): Diagnosis[] => {
    if (!release) return [{ name, ok: !problem, message: problem ?? 'It is in runner.json.' }];
    const optional = anyWorks || name !== 'claude';
    if (problem) return [{ name, ok: false, optional, message: problem }];
    const { title, version } = release.facts;
    const used = signIn?.variable ?? signIn?.file;
    const message = used ? `${title} will use ${used}.` : (signIn?.missing ?? '');
    return [
      { name, ok: true, message: `${title} is installed (${release.facts.npm} ${version}).` },
      { name: `${name} sign-in`, ok: used !== undefined, message },
    ];
  });
}
