interface ForgeTraits {
  label: string;
  /** The host of the forge's public service. A repository there needs no `--forge`. */
  publicHost?: string;
  /** Whether the forge accepts a GitHub App as well as a token. */
  takesApp?: boolean;
}

/**
 * The registry of forges, which the release service, the CLI and the web app all read. A new entry
 * does not compile until `makeForge` in the release service has a class for it.
 */
export const FORGES = {
  git: { label: 'Plain git' },
  github: { label: 'GitHub', publicHost: 'github.com', takesApp: true },
  gitea: { label: 'Gitea' },
} satisfies Record<string, ForgeTraits>;

export type ForgeKind = keyof typeof FORGES;

export const FORGE_KINDS = Object.keys(FORGES) as ForgeKind[];

const traits: Partial<Record<string, ForgeTraits>> = FORGES;

export const takesApp = (kind: string) => traits[kind]?.takesApp === true;

/** The forge whose public service is at this host, or else plain git. */
export const forgeAt = (host: string): ForgeKind =>
  FORGE_KINDS.find((kind) => traits[kind]?.publicHost === host.toLowerCase()) ?? 'git';

/** Lists kinds for a sentence, as in "git, github or gitea". */
export const listKinds = (kinds: ForgeKind[]) => kinds.join(', ').replace(/, (?=\w+$)/, ' or ');
