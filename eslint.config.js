import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import { readdirSync } from 'node:fs';
import ts from 'typescript-eslint';

const apps = readdirSync(new URL('apps', import.meta.url));
const tests = ['**/*.test.{ts,tsx}', '**/test/**', 'libs/testing/**'];

const libraryByPath = {
  regex: String.raw`^\..*/libs/`,
  message: 'Import a library by its #name.',
};
const forbid = (...patterns) => ({
  'no-restricted-imports': ['error', { patterns: [libraryByPath, ...patterns] }],
});
const appsOtherThan = (app) => ({
  regex: String.raw`^\..*/(${apps.filter((other) => other !== app).join('|')})/src/`,
  message: 'Apps talk by gRPC and events, and import nothing from one another.',
});

export default defineConfig(
  globalIgnores(['dist', '.nx', 'libs/contracts/generated']),
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: tests,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/no-non-null-assertion': 'error', eqeqeq: 'error' },
  },
  {
    files: ['apps/web/src/**'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
    // It says what the React Compiler would skip, and that is not used.
    rules: { 'react-hooks/incompatible-library': 'off' },
  },
  { files: ['libs/recorder/page/**'], languageOptions: { globals: globals.browser } },
  // The CLI starts the other apps, which it does by import() of their entry points.
  ...apps.map((app) => ({ files: [`apps/${app}/src/**`], rules: forbid(appsOtherThan(app)) })),
  { files: ['libs/*/src/**'], rules: forbid(appsOtherThan('')) },
  {
    files: ['libs/workflow/src/**'],
    ignores: tests,
    rules: forbid({
      regex: '^(node:|@nestjs/|#)',
      message: 'The rules of the board are pure functions.',
    }),
  },
);
