import { readdirSync, readFileSync } from 'node:fs';

const pureLibraries = readdirSync(new URL('libs', import.meta.url)).filter((name) => {
  const project = readFileSync(new URL(`libs/${name}/project.json`, import.meta.url), 'utf8');
  return JSON.parse(project).tags.includes('layer:pure');
});

/** Tests in these folders need no build, no server and no program but git. */
const UNIT_FOLDERS = ['test/unit', ...pureLibraries.map((name) => `libs/${name}/test`)];

const SLOW = process.env.YARDMASTER_TEST_FULL ? [] : [String.raw`\.slow\.test\.ts$`];

const shared = {
  roots: ['apps', 'libs', 'tools'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
    // The MCP client's parser has a "source" condition too, which leads to its TypeScript.
    '^eventsource-parser/stream$': '<rootDir>/node_modules/eventsource-parser/dist/stream.js',
  },
  testEnvironmentOptions: { customExportConditions: ['source', 'node'] },
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: {
            legacyDecorator: true,
            decoratorMetadata: true,
            useDefineForClassFields: false,
          },
        },
      },
    ],
  },
};

export default {
  testTimeout: 60_000,
  // Suites start servers and browsers of their own, so more workers would only starve each other.
  maxWorkers: 2,
  // Jest never frees a finished file's modules, and a large process is slow to start git or any other
  // program. So a worker that has grown is replaced before its next file.
  workerIdleMemoryLimit: '200MB',
  testSequencer: './tools/jest/sequencer.js',
  projects: [
    {
      ...shared,
      displayName: 'unit',
      testMatch: UNIT_FOLDERS.map((folder) => `**/${folder}/**/*.test.ts`),
    },
    {
      ...shared,
      displayName: 'integration',
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: [...UNIT_FOLDERS.map((folder) => `/${folder}/`), ...SLOW],
      // Jest runs these only if a test of this tier is selected.
      globalSetup: './tools/jest/set-up.js',
      globalTeardown: './tools/jest/tear-down.js',
    },
  ],
};
