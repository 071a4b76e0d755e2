import { CardServiceDefinition } from '#contracts/board/v1/card_service';
import * as api from '#contracts/release/v1/saved_work';
import { Database } from '#database';
import { GitError } from '#git';
import { type Caller, Signer } from '#identity';
import { projectOfCard } from '#names';
import { Refusal } from '#refusal';
import { Allow, type Handlers, noSuchCard, Peers, readers, Serves } from '#service';
import { refuseForgeError } from '../forges/forge-error.js';
import { ChangeEntity } from '../pull-requests/change.entity.js';
import { MirrorsService } from '../repositories/mirrors.service.js';
import { isSavedBy, savedRefsOf } from '../repositories/own-refs.js';
import { withProjectLock } from '../repositories/project-locks.js';
import { RepositoryEntity } from '../repositories/repository.entity.js';
import { readSavedWork } from './saved-commits.js';
import { SavedRefsService } from './saved-refs.service.js';

/** The key becomes part of a pattern for git. */
const CARD_KEY = /^[A-Za-z]+-\d+$/;

@Serves(api.SavedWorkServiceDefinition)
export class SavedWorkController implements Handlers<api.SavedWorkServiceDefinition> {
  constructor(
    private readonly database: Database,
    private readonly mirrors: MirrorsService,
    private readonly refs: SavedRefsService,
    private readonly peers: Peers,
    private readonly signer: Signer,
  ) {}

  @Allow(readers)
  async listSavedWork(request: api.ListSavedWorkRequest, caller: Caller) {
    const { card } = request;
    if (!CARD_KEY.test(card)) throw noSuchCard(card);
    const project = projectOfCard(card);
    const repository = await this.database.manager.findOneBy(RepositoryEntity, { project });
    if (!repository) throw noSuchCard(card);
    try {
      return { savedWork: await this.read(repository, request, caller) };
    } catch (error) {
      if (!(error instanceof GitError)) return refuseForgeError(error);
      const sentence = `The saved work of ${card} cannot be read (${error.message}); check that the server can reach the repository, and try again.`;
      throw new Refusal('FAILED_PRECONDITION', 'NO_SAVED_WORK', sentence);
    }
  }

  private async read(
    repository: RepositoryEntity,
    { card, allowStale }: api.ListSavedWorkRequest,
    caller: Caller,
  ) {
    const { project } = repository;
    const mirror = this.mirrors.of(repository);
    const listed = await this.refs.list(mirror, card, allowStale);
    if (listed.size === 0) return [];
    const change = await this.database.manager.findOneBy(ChangeEntity, { card });
    const own = change?.cardUid
      ? { uid: change.cardUid, baseBranch: change.baseBranch }
      : await this.onBoard(card, caller);
    const refs = new Map([...listed].filter(([ref]) => !own || isSavedBy(own.uid, ref)));
    if (refs.size === 0) return [];
    const branch = own?.baseBranch ?? change?.baseBranch ?? repository.baseBranch;
    const base = { branch, forkPoints: change?.forkPoints ?? [] };
    const read = () => readSavedWork(mirror.git, refs, base);
    return read().catch(async () => {
      await withProjectLock(this.database, project, async (lost) => {
        await mirror.refresh([branch], lost);
        await mirror.fetchRefs([`${savedRefsOf(card)}*`], lost);
      });
      return read();
    });
  }

  /** A card that has pushed nothing sends no event. If the board fails, all work is shown. */
  private async onBoard(card: string, caller: Caller) {
    const options = { token: await this.signer.sign(caller), deadlineMs: 2000 };
    const found = this.peers.client(CardServiceDefinition).getCard({ card }, options);
    return found.catch(() => undefined);
  }
}
