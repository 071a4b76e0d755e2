import { jest } from '@jest/globals';
import { startGitea } from '#testing';
import { forgeContract } from './forge.contract.js';
import { giteaDriver } from './gitea.driver.js';

// On Arm, Gitea runs in an emulator.
jest.setTimeout(300_000);

let gitea;

beforeAll(async () => {
  gitea = await startGitea();
  await gitea.addUser('yardmaster');
});

afterAll(() => gitea?.close());

describe('the contract', () => forgeContract(() => giteaDriver(gitea), { hosted: true }));
