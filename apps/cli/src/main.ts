import { loadProgram } from './command-groups.js';
import { fail } from './terminal/output.js';

try {
  await (await loadProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  fail(error);
}
