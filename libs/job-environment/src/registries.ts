/** The kinds of registry that a project can name, each with the variables that point tools at it. */
export const REGISTRY_VARIABLES = {
  npm: [
    'NPM_CONFIG_REGISTRY',
    'npm_config_registry',
    'pnpm_config_registry',
    'YARN_REGISTRY',
    'YARN_NPM_REGISTRY_SERVER',
    'COREPACK_NPM_REGISTRY',
  ],
  pypi: ['PIP_INDEX_URL', 'UV_DEFAULT_INDEX'],
  go: ['GOPROXY'],
};

export type RegistryKind = keyof typeof REGISTRY_VARIABLES;
