import { fail } from './terminal/output.js';
import { loadProgram } from './topics.js';

try {
  await (await loadProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  fail(error);
}
