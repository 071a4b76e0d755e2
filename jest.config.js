export default {
  roots: ['apps', 'libs', 'tools'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: process.env.YARDMASTER_TEST_FULL ? [] : [String.raw`\.slow\.test\.ts$`],
  testTimeout: 60_000,
  globalSetup: './tools/jest/set-up.js',
  globalTeardown: './tools/jest/tear-down.js',
  // Suites start servers and browsers of their own, so more workers would only starve each other.
  maxWorkers: 2,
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
