import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const tests = ['**/*.test.{ts,tsx}', '**/test/**'];
const product = { files: ['{apps,libs}/*/src/**/*.{ts,tsx}'], ignores: ['libs/testing/**'] };

/** A program for each project's own tsconfig.json would not fit in memory. */
const PROGRAMS = ['.', 'apps/web', 'libs/testing', 'tools'].map((root) => `${root}/tsconfig.json`);

/** What each layer may import. A project names its layer in the tags of its project.json. */
const LAYERS = {
  pure: ['pure'],
  node: ['pure', 'contracts', 'node'],
  platform: ['pure', 'contracts', 'node', 'platform'],
  service: ['pure', 'contracts', 'node', 'platform'],
  runner: ['pure', 'contracts', 'node'],
  web: ['pure', 'contracts'],
  cli: ['pure', 'contracts', 'node', 'platform'],
};

/** Only services stand on Nest and TypeORM. */
const FRAMEWORKS = ['@nestjs/*', 'typeorm'];

/** The CLI starts the other apps, and reads the services' settings. */
const ENTRY_POINTS = String.raw`^\.\./\.\./\.\./\w+/src/(main|settings)\.js$`;

const boundaries = {
  allow: ['#package.json'],
  // The test library imports the libraries whose tests use it.
  ignoredCircularDependencies: [['*', 'testing']],
  // The CLI loads a library lazily in one command and eagerly in another.
  checkDynamicDependenciesExceptions: ['.*'],
  depConstraints: Object.entries(LAYERS).map(([layer, imports]) => ({
    sourceTag: `layer:${layer}`,
    onlyDependOnLibsWithTags: imports.map((each) => `layer:${each}`),
    bannedExternalImports: imports.includes('platform') ? [] : FRAMEWORKS,
  })),
};

export default defineConfig(
  globalIgnores(['dist', '.nx', 'libs/contracts/generated']),
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node }, plugins: { '@nx': nx } },
  {
    files: [...product.files, 'tools/**/*.ts'],
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { project: PROGRAMS, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/no-non-null-assertion': 'error', eqeqeq: 'error' },
  },
  {
    ...product,
    rules: { '@nx/enforce-module-boundaries': ['error', boundaries] },
  },
  {
    files: ['apps/cli/src/**'],
    rules: { '@nx/enforce-module-boundaries': ['error', { ...boundaries, allow: [ENTRY_POINTS] }] },
  },
  {
    files: ['apps/web/src/**'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
    // It says what the React Compiler would skip, and that is not used.
    rules: { 'react-hooks/incompatible-library': 'off' },
  },
  { files: ['libs/recorder/page/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['libs/workflow/src/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^node:', message: 'The rules of the board are pure functions.' }] },
      ],
    },
  },
);
