import { Option } from 'commander';
import { resolve } from 'node:path';

/** The runner itself expands a leading `~`, which a shell leaves in `--readable=~/tools`. */
export const readableOption = () =>
  new Option('--readable <path>', 'a further folder that jobs may read (repeatable)').argParser(
    (path, earlier: string[] = []) => [...earlier, /^(~|$)/.test(path) ? path : resolve(path)],
  );
