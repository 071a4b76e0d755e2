import { Failure } from '../failure.js';
import { readConfig } from './config.js';
import { Reader } from './reader.js';
import { readScenario } from './scenario.js';

/** The port is only known when a recording starts, and any will do to judge the files. */
const SOME_PORT = '3000';

export interface Validation {
  /** The first error, as one sentence with its file and step. Absent if all is valid. */
  problem?: string;
  warnings: string[];
  /** Where recordings by hand go. Absent if the config is not valid. */
  artifactsDir?: string;
}

/** Checks a repository's config and, if one is named, a scenario with its fragments. */
export function validateDemo(root: string, scenario?: string): Validation {
  const reader = new Reader(root);
  const found: Omit<Validation, 'warnings'> = {};
  try {
    const config = readConfig(reader, SOME_PORT);
    found.artifactsDir = config.artifactsDir;
    if (scenario !== undefined) readScenario(reader, config, scenario);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    found.problem = error.message;
  }
  return { ...found, warnings: [...reader.warnings] };
}
