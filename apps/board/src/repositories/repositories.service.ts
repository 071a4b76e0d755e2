import { Injectable } from '@nestjs/common';
import type { CreateProjectRequest } from '#contracts/board/v1/project';
import { ForgeServiceDefinition } from '#contracts/release/v1/forge';
import { RepositoryServiceDefinition } from '#contracts/release/v1/repository';
import { Database } from '#database';
import { type CallerOf, Signer } from '#identity';
import type { Client } from '#rpc';
import { Peers } from '#service';
import { DEFAULT_BRANCH_TEMPLATE, mayClash } from '#workflow';
import { BoardService } from '../reconcile/board.service.js';
import type { Writer } from '../reconcile/principal.js';
import { forbidden, invalid, overLimit } from '../requests/refusals.js';

/** The base that a request asks for. */
export interface Base {
  /** The branch that the card names, or null to follow the project's. */
  named: string | null;
  /** The branch that this resolves to now. */
  branch: string;
}

const LONGEST_NAME = 255;
/** What git-check-ref-format forbids in a branch's name. */
const NO_BRANCH = /[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(\/|$)|^[-/.]|[/.]$|^(@|HEAD)$/u;

function readBranchName(given: string): string {
  const name = given.trim();
  if (name.length > LONGEST_NAME) {
    throw overLimit(`A branch's name has at most ${LONGEST_NAME} characters.`);
  }
  if (!NO_BRANCH.test(name)) return name;
  throw invalid(`${JSON.stringify(name)} cannot be a branch's name; give one such as release/1.2.`);
}

/** Asks the release service about repositories. A forge can be slow, so ask before locking. */
@Injectable()
export class RepositoriesService {
  private readonly repositories: Client<typeof RepositoryServiceDefinition>;
  private readonly forges: Client<typeof ForgeServiceDefinition>;

  constructor(
    private readonly database: Database,
    private readonly board: BoardService,
    private readonly signer: Signer,
    peers: Peers,
  ) {
    this.repositories = peers.client(RepositoryServiceDefinition);
    this.forges = peers.client(ForgeServiceDefinition);
  }

  /**
   * Connects the repository. A refusal disconnects it again, so that no later project inherits it.
   */
  async connect(project: string, request: CreateProjectRequest, creator: CallerOf<'person'>) {
    const { repository: url, forge, baseBranch, commitAuthor, signCommits, signingKey } = request;
    const connection = { project, url, forge, baseBranch, commitAuthor };
    const connected = await this.repositories.connectRepository(connection);
    try {
      checkNoClash(request.branchTemplate, project, connected.baseBranch);
      if (!signCommits && !signingKey) return;
      await this.forges.updateForgeSettings(
        { project, settings: { signCommits: true }, updateMask: ['sign_commits'], signingKey },
        { token: await this.signer.sign(creator) },
      );
    } catch (error) {
      await this.repositories.removeRepository({ project });
      throw error;
    }
  }

  /** Checks the base branch that a caller names. An empty name means the project's. */
  async readBase(project: string, given: string, caller: Writer): Promise<Base> {
    // The table of card fields refuses agents too, but only after the forge has been asked.
    if (caller.kind === 'round') {
      throw forbidden("An agent cannot choose a card's base branch; ask a person.");
    }
    const branch = readBranchName(given);
    const { branchTemplate } = await this.board.project(project);
    if (!branch) return { named: null, branch: await this.baseOf(project, caller) };
    checkNoClash(branchTemplate, project, branch);
    await this.repositories.checkBranch({ project, branch });
    return { named: branch, branch };
  }

  /** Refuses a template that could give a card the name of a base branch that is in use. */
  async checkTemplate(project: string, template: string, caller: Writer): Promise<void> {
    const ofCards = await this.database.manager.query<{ base: string }[]>(
      `SELECT DISTINCT base_branch AS base FROM cards
        WHERE project = $1 AND base_branch IS NOT NULL AND NOT archived`,
      [project],
    );
    const bases = [await this.baseOf(project, caller), ...ofCards.map(({ base }) => base)];
    for (const base of bases) checkNoClash(template, project, base);
  }

  private async baseOf(project: string, caller: Writer): Promise<string> {
    const token = await this.signer.sign(caller);
    return (await this.repositories.getRepository({ project }, { token })).baseBranch;
  }
}

function checkNoClash(template: string, project: string, base: string): void {
  if (!mayClash(template, project, base)) return;
  throw invalid(
    `The base branch ${base} clashes with the names that the template ${template || DEFAULT_BRANCH_TEMPLATE} gives cards' own branches; choose another base or another template.`,
  );
}
