import { REGISTRY_VARIABLES } from './registries.js';

const RESERVED: [names: RegExp, because: string][] = [
  [
    /^(LD|DYLD|GLIBC|GCONV|MALLOC|BASH)_|^(LOCPATH|NLSPATH|ENV|IFS|SHELLOPTS|BASHOPTS|PS4|NODE_OPTIONS|NODE_PATH)$/,
    'changes how programs start',
  ],
  [
    /^(YARDMASTER|GIT|LC|XDG|SSL_CERT)_|^(PATH|HOME|PWD|SHELL|TMPDIR|USER|LOGNAME|LANG|TZ|TERM|(HTTPS?|NO|ALL)_PROXY|NODE_EXTRA_CA_CERTS|NPM_CONFIG_REGISTRY|PIP_INDEX_URL|GOPROXY)$/,
    "is the runner's to set",
  ],
  [/^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|OPENCODE)_/, "belongs to the runner's agent programs"],
];

/** Test suites often need these, so a plain variable may have such a name although no secret may. */
const FOR_TESTS = /^(LC_[A-Z]+|LANG|TZ|NODE_OPTIONS|NODE_PATH|LD_LIBRARY_PATH)$/;
const PROXY = /^(HTTPS?|NO|ALL)_PROXY$/i;
const NAME = /^(?!__proto__$)[A-Za-z_]\w{0,127}$/;

/** Says why no secret may have this name, in words that follow the name. */
export function whyReserved(name: string): string | undefined {
  return RESERVED.find(([names]) => names.test(name))?.[1];
}

/** Returns a sentence if a project cannot have a plain variable of this name. */
export function variableNameProblem(name: string): string | undefined {
  if (!NAME.test(name)) {
    // The sentence leaves the name out, because a value may have been typed in its place.
    return "A variable's name is up to 128 letters, digits and underscores, and does not begin with a digit; choose one such as NODE_ENV.";
  }
  const [registry] =
    Object.entries(REGISTRY_VARIABLES).find(([, names]) => names.includes(name)) ?? [];
  if (registry) return `${name} names a registry; set the project's ${registry} registry instead.`;
  const because = whyReserved(PROXY.test(name) ? name.toUpperCase() : name);
  if (!because || FOR_TESTS.test(name)) return undefined;
  return `${name} ${because}; choose another name, or set it in the command that needs it.`;
}
