import { resolve } from 'node:path';
import which from 'which';
import { findProgram, installCommand } from '#embedded';

export interface RecordingTools {
  chromium: string;
  ffmpeg: string;
}

/** Finds the tools through YARDMASTER_CHROMIUM and YARDMASTER_FFMPEG, or else on the machine. */
export function findRecordingTools(): RecordingTools | { problem: string } {
  const tools = { chromium: '', ffmpeg: '' };
  for (const name of ['chromium', 'ffmpeg'] as const) {
    const variable = `YARDMASTER_${name.toUpperCase()}`;
    const set = process.env[variable];
    const path = set ? which.sync(set, { nothrow: true }) : findProgram(name)?.path;
    if (!path) {
      return {
        problem: set
          ? `Recording needs ${name}, and there is no program at ${set}; correct ${variable}.`
          : `Recording needs ${name}, which is not installed; set ${variable} to its path, or install it with: ${installCommand(name)}`,
      };
    }
    tools[name] = resolve(path);
  }
  return tools;
}
