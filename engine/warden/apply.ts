import { lstatSync, mkdirSync, renameSync } from 'node:fs';
import { causeOf } from '../errors.ts';
import { Holds } from '../files/holds.ts';
import { isSameMark, measure } from '../files/measure.ts';
import { moveWithoutReplacing } from '../files/move.ts';
import { ancestors, folderOf, look, realPath } from '../files/paths.ts';
import { raw } from '../files/raw.ts';
import { removeFile } from '../files/remove.ts';
import { type Batch, filesOf, openBatch } from '../quarantine/batch.ts';
import { MAYBE_DELETED } from '../quarantine/deletions.ts';
import { rootFor } from '../quarantine/roots.ts';
import { closeListed } from '../quarantine/settle.ts';
import { chunks, type Write } from '../store/db.ts';
import { additions, stateChanges } from '../store/items.ts';
import { type Step, takeSteps } from '../worker/steps.ts';
import type { Work } from '../worker/work.ts';
import { deleteFolder } from './aside.ts';
import { CHANGED, isSame, type Judged, leave } from './survey.ts';

/** In milliseconds. Following every link of a path costs more than deleting a small file does. */
const FOLDER_CHECK_LASTS = 10;
const VERBS = { quarantine: 'moved', move: 'moved', delete: 'deleted' };

/** Acts on surveyed items. The rows of each chunk reach the disk before any of its files is touched. */
export class Hands {
  /** The items that were tried and could not be done. */
  readonly failures: Judged[] = [];
  readonly #work: Work;
  readonly #run: number;
  readonly #mounts: ReadonlySet<string>;
  readonly #batchOfFolder = new Map<string, { id: number; files: string }>();
  readonly #batchOfRoot = new Map<string, Batch>();
  readonly #ready = new Set<string>();
  readonly #made: string[] = [];
  readonly #holds = new Holds();
  #tried = 0;
  #checked: { folder: string; at: number } | undefined;

  constructor(work: Work, run: number, mounts: ReadonlySet<string>) {
    this.#work = work;
    this.#run = run;
    this.#mounts = mounts;
  }

  async apply(items: Judged[]): Promise<void> {
    await takeSteps(this.#work, items.length, this.#steps(items));
    // A move that reported a fault may still have happened, so then the batches stay open to be compared with the disk.
    if (this.failures.length === 0) for (const batch of this.#batchOfRoot.values()) closeListed(this.#work.db, batch);
  }

  *#steps(items: Judged[]): Generator<Step> {
    for (const chunk of chunks(items)) {
      if (this.#work.cancelled()) return;
      for (const item of chunk) {
        try {
          if (item.op === 'quarantine' && item.state === 'planned') this.#reserve(item);
        } catch (error) {
          this.#fail(item, error);
        }
      }
      yield { intent: additions(chunk), act: (lastId) => this.#actOnAll(chunk, lastId, items.length) };
    }
  }

  async #actOnAll(chunk: Judged[], lastId: number, total: number): Promise<Write[]> {
    let id = lastId - chunk.length;
    for (const item of chunk) item.id = ++id;
    const planned = chunk.filter((item) => item.state === 'planned');
    for (const item of planned) {
      this.#work.progress({ step: item.op === 'delete' ? 'Deleting' : 'Moving', done: this.#tried++, total });
      try {
        if (this.#work.cancelled()) leave(item, 'the run was stopped');
        else if (item.leader?.state === 'left') leave(item, 'what it belongs to has stayed');
        else this.#act(item);
      } catch (error) {
        this.#fail(item, error);
      }
      // The journal has it, and a long run would otherwise hold every path twice.
      item.target = null;
      if (this.#holds.isFull) await this.#holds.release();
    }
    // On a full disk, the journal needs the space.
    await this.#holds.end();
    return stateChanges(planned);
  }

  /** Nothing may wait between the last look at an item and the act, or another file could take its name. */
  #act(item: Judged): void {
    if (item.op === 'delete' && item.kind === 'file') this.#holds.hold(item.path);
    if (!this.#unchanged(item)) leave(item, CHANGED);
    else if (item.target !== null) this.#move(item, item.target);
    else if (item.kind !== 'folder') removeFile(item.path);
    else if (!deleteFolder(item)) leave(item, MAYBE_DELETED);
    if (item.state === 'planned') item.state = 'done';
  }

  #fail(item: Judged, error: unknown): void {
    leave(item, `it could not be ${VERBS[item.op]}: ${causeOf(error)}`);
    this.failures.push(item);
  }

  /** Gives an item that goes to quarantine its place there. */
  #reserve(item: Judged): void {
    const folder = folderOf(item.path);
    let batch = this.#batchOfFolder.get(folder);
    if (!batch) {
      const root = rootFor(folder, this.#work.data, this.#mounts);
      const opened = this.#batchOfRoot.get(root) ?? openBatch(this.#work, this.#run, root);
      this.#batchOfRoot.set(root, opened);
      batch = { id: opened.id, files: filesOf(opened) };
      this.#batchOfFolder.set(folder, batch);
    }
    item.batch = batch.id;
    item.target = batch.files + item.path;
  }

  #unchanged(item: Judged): boolean {
    if (!isSame(item, lstatSync(raw(item.path)))) return false;
    if (item.op !== 'delete') return true;
    // What cannot be undone gets a second, full look.
    return (
      this.#isNoLink(folderOf(item.path)) && (item.kind !== 'folder' || isSameMark(measure(item.path).mark, item.mark))
    );
  }

  #isNoLink(folder: string): boolean {
    const now = performance.now();
    if (this.#checked?.folder !== folder || now - this.#checked.at > FOLDER_CHECK_LASTS)
      this.#checked = realPath(folder) === folder ? { folder, at: now } : undefined;
    return this.#checked !== undefined;
  }

  #move({ op, path }: Judged, target: string): void {
    this.#makeFolder(folderOf(target), op === 'move');
    // A batch is new and holds each path once, so there a plain rename can replace nothing.
    if (op === 'quarantine') renameSync(raw(path), raw(target));
    else moveWithoutReplacing(path, target);
  }

  /** Folders made among the user's files are recorded, so that Undo can take them away again. */
  #makeFolder(folder: string, record: boolean): void {
    if (this.#ready.has(folder)) return;
    const missing = record ? [folder, ...ancestors(folder)].filter((each) => !look(each)).reverse() : [];
    if (missing.length > 0) {
      this.#made.push(...missing);
      this.#work.db.run('UPDATE runs SET made = ? WHERE id = ?', JSON.stringify(this.#made), this.#run);
    }
    mkdirSync(raw(folder), { recursive: true });
    this.#ready.add(folder);
  }
}
