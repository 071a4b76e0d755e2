/** Whether the repository has this marker file, and with a pattern, whether its text matches. */
export type Has = (path: string, pattern?: RegExp) => boolean;

export interface Commands {
  /** It runs in a folder with only the manifests and lock files: no sources, and no .git. */
  install?: string;
  setup?: string;
  check?: string;
}

/** Suggests the commands of one ecosystem, or returns false if the repository is not of it. */
export type Suggester = (has: Has) => Commands | false;
