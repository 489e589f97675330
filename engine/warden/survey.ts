import type { Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { causeOf } from '../errors.ts';
import { pathsInUse } from '../files/in-use.ts';
import { isSameMark, type Mark, type Measure, measure } from '../files/measure.ts';
import { freeName } from '../files/move.ts';
import { PathSet } from '../files/path-set.ts';
import { ancestors, canonical, folderOf, isWritable, look, within } from '../files/paths.ts';
import type { NewItem } from '../store/items.ts';
import { type Agreed, plannedIn } from '../store/listings.ts';
import { DAY } from '../time.ts';
import type { Work } from '../worker/work.ts';
import type { Bounds } from './bounds.ts';
import type { Order } from './plan.ts';

/** An item as the Warden has judged it. */
export interface Judged extends NewItem {
  /** 0 until it is stored. */
  id: number;
  mark: Mark | null;
  /** With the next two, enough of the item's own inode to tell, just before acting, that it is the same. */
  inode: number;
  length: number;
  writtenAt: number;
  /** It goes only if this other item has gone. */
  leader?: Judged;
}

interface Entry {
  order: Order;
  listed: string;
  path: string;
  follower: string | false | undefined;
}

interface Folder {
  isWritable: boolean;
  holdsUsed: boolean;
}

export interface Survey {
  items: Judged[];
  /** How many were passed over for having been used lately. */
  recent: number;
}

export interface Terms {
  run: number;
  /** When the script listed its files, by the filesystem's clock. */
  listedAt: number;
  /** The preview that the user agreed to, if any: nothing else may be acted on. */
  preview: number | undefined;
}

export const CHANGED = 'it changed since it was listed';
export const isSame = (item: Judged, { ino, size, mtimeMs }: Stats): boolean =>
  item.inode === ino && item.length === size && item.writtenAt === mtimeMs;

export function leave(item: Judged, note: string): void {
  item.state = 'left';
  item.note = note;
}

/** Judges each listed path on its own, and changes nothing. */
export class Surveyor {
  readonly #work: Work;
  readonly #bounds: Bounds;
  readonly #terms: Terms;
  readonly #agreed: Map<string, Agreed> | undefined;
  readonly #inUse = new PathSet(pathsInUse());
  readonly #taken = new Set<string>();
  readonly #targets = new Set<string>();
  readonly #counted = new Set<string>();
  readonly #folders = new Map<string, Folder>();
  readonly #projects = new Map<string, Measure>();

  constructor(work: Work, bounds: Bounds, terms: Terms) {
    this.#work = work;
    this.#bounds = bounds;
    this.#terms = terms;
    if (terms.preview !== undefined) this.#agreed = plannedIn(work.db, terms.preview);
  }

  survey(plan: Order[]): Survey {
    const entries = this.#entries(plan);
    const followers: Judged[] = [];
    const survey: Survey = { items: [], recent: 0 };
    const total = entries.length;
    let previous = '';
    // Each entry is let go once it is judged, so that a long list is not held twice.
    for (let entry = entries.pop(); entry; entry = entries.pop()) {
      const { order, listed, path, follower } = entry;
      const isRepeat = path === previous;
      previous = path;
      if (this.#work.cancelled()) break;
      this.#work.progress({ step: 'Looking at files', done: total - entries.length, total });
      if (isRepeat || (this.#taken.size > 0 && ancestors(path).some((above) => this.#taken.has(above)))) continue;
      if (order.op === 'move' && canonical(order.into) === dirname(path)) continue;
      const item = this.#judge(order, listed, path);
      if (item) survey.items.push(item);
      else survey.recent += 1;
      const second =
        follower &&
        item?.state === 'planned' &&
        this.#judge({ ...order, idleDays: 0 }, follower, this.#bounds.locate(follower));
      if (second) followers.push({ ...second, leader: item });
    }
    if (this.#targets.size > 0) this.#spareTargets(survey.items);
    return { ...survey, items: survey.items.sort((a, b) => b.bytes - a.bytes).concat(followers) };
  }

  #spareTargets(items: Judged[]): void {
    const targets = new PathSet(this.#targets);
    for (const item of items.filter(({ state, path }) => state === 'planned' && targets.heldBy(path)))
      leave(item, 'this run moves something into it');
  }

  /** Last first. A folder sorts before what is in it, so it is judged first. */
  #entries(plan: Order[]): Entry[] {
    const entries: Entry[] = [];
    for (const order of plan) {
      for (let at = 0; at < order.paths.length; at += order.pairs ? 2 : 1) {
        const listed = order.paths[at] ?? '';
        entries.push({
          order,
          listed,
          path: this.#bounds.locate(listed),
          follower: order.pairs && order.paths[at + 1],
        });
      }
    }
    return entries.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path))).reverse();
  }

  #judge(order: Order, listed: string, path: string): Judged | undefined {
    const item: Judged = {
      id: 0,
      run: this.#terms.run,
      batch: null,
      op: order.op,
      state: 'left',
      path,
      target: null,
      note: null,
      kind: 'file',
      bytes: 0,
      files: 0,
      usedAt: null,
      mark: null,
      inode: 0,
      length: 0,
      writtenAt: 0,
    };
    try {
      item.note = this.#bounds.untakeable(listed, path) ?? null;
      if (item.note) return item;
      const found = measure(path);
      const project = this.#project(order);
      const usedAt = Math.max(found.usedAt, project?.modifiedAt ?? 0);
      if (order.idleDays > 0 && usedAt > this.#work.now - order.idleDays * DAY) return undefined;
      ({ kind: item.kind, bytes: item.bytes, files: item.files, mark: item.mark } = found);
      ({ ino: item.inode, size: item.length, mtimeMs: item.writtenAt } = found.top);
      item.usedAt = Math.floor(usedAt);
      item.note = this.#objection(order, path, found, project) ?? this.#aim(item, order) ?? null;
      if (item.note === null) this.#take(item, found);
    } catch (error) {
      item.note = causeOf(error);
    }
    return item;
  }

  #folder(path: string): Folder {
    const known = this.#folders.get(path);
    if (known) return known;
    const found = { isWritable: isWritable(path), holdsUsed: this.#inUse.heldBy(path) };
    this.#folders.set(path, found);
    return found;
  }

  #project({ project }: Order): Measure | undefined {
    if (project === '') return undefined;
    const found = this.#projects.get(project) ?? measure(canonical(project));
    this.#projects.set(project, found);
    return found;
  }

  #objection(order: Order, path: string, found: Measure, project: Measure | undefined): string | undefined {
    const reason = this.#bounds.keeping(path) ?? found.obstacle;
    if (reason) return reason;
    const folder = this.#folder(folderOf(path));
    if (!folder.isWritable) return 'you may not change the folder that it is in';
    if (found.kind === 'folder' && order.op !== 'delete' && !isWritable(path)) return 'it is a read-only folder';
    if (project?.obstacle) return `its project cannot be judged, since ${project.obstacle}`;
    if (folder.holdsUsed && this.#inUse.leadsTo(path)) return 'it is in use';
    const projectPath = project && canonical(order.project);
    if (projectPath && this.#inUse.leadsTo(projectPath)) return 'its project is in use';
    if (found.changedAt > this.#terms.listedAt) return CHANGED;
    if (!this.#agreed) return undefined;
    const agreed = this.#agreed.get(path);
    const sameWay = order.op !== 'move' || dirname(agreed?.target ?? '') === canonical(order.into);
    if (agreed?.op !== order.op || !sameWay) return 'it was not in the preview';
    return isSameMark(agreed.mark, found.mark) ? undefined : 'it changed since the preview';
  }

  /** Gives a move its free name, or says why it has none. */
  #aim(item: Judged, order: Order): string | undefined {
    if (order.op !== 'move') return undefined;
    const into = canonical(order.into);
    const outside = this.#bounds.outside(into);
    if (outside) return `the folder it would move to ${outside.replace(/^it /, '')}`;
    if (this.#bounds.keepsOut(into)) return 'the folder it would move to is on the keep list';
    if (within(into, item.path)) return 'it would move into itself';
    const taken = (path: string): boolean => this.#targets.has(path) || look(path) !== undefined;
    item.target = freeName(join(into, basename(item.path)), '', taken);
    this.#targets.add(item.target);
    return undefined;
  }

  #take(item: Judged, found: Measure): void {
    item.state = 'planned';
    if (item.kind === 'folder') this.#taken.add(item.path);
    for (const [inode, bytes] of found.linked ?? []) {
      if (this.#counted.has(inode)) item.bytes -= bytes;
      this.#counted.add(inode);
    }
  }
}
