// Puts a difference into an order of renames in which each finds its name free and its folder there. Undo takes the same
// steps backwards, so each has the paths of its own moment.

import { basename, dirname, join } from 'node:path';
import type { Kind } from '../../common/contract/terms.ts';
import { Refusal } from '../../common/errors.ts';
import { freeName } from '../../platform/files/move.ts';
import type { Entry } from './difference.ts';

export type Step =
  | { op: 'quarantine'; path: string; origin: string }
  | { op: 'move'; path: string; target: string; origin: string; kind: Kind }
  | { op: 'create'; path: string; entry: Entry };

export interface Changes {
  entries: Entry[];
  removed: string[];
  /** The originals that were to move, and must not. */
  staying: ReadonlySet<string>;
  /** Whether something has this path before the first step. */
  exists(path: string): boolean;
  /** Gives the names that a drive takes for one the same key. */
  keyOf(name: string): string;
  /** Added to the name of what finds its own taken. */
  label: string;
}

export interface Schedule {
  steps: Step[];
  /** Where each entry is after the last step. */
  pathOf(entry: Entry): string;
  /** Those whose name was taken by something that stays. */
  renamed: Entry[];
}

/** A file or folder, at the place that it has after the steps so far. */
interface Node {
  parent: Node | undefined;
  name: string;
  key: string;
  origin: string | undefined;
  /** By key. */
  children: Map<string, Node>;
  /** What is still to be done with it. */
  task: { entry: Entry; into: Node; name: string } | 'remove' | undefined;
  /** For one that is to be removed, those in it that must be moved out first. */
  holds: Node[];
  /** The nodes that wait for this one to come or go. */
  waiting: Node[];
}

const makeNode = (origin: string | undefined): Node => ({
  parent: undefined,
  name: '',
  key: '',
  origin,
  children: new Map(),
  task: undefined,
  holds: [],
  waiting: [],
});

const pathOf = ({ parent, name }: Node): string => (parent ? `${pathOf(parent)}/${name}` : '');
const above = ({ parent }: Node): Node[] => (parent ? [parent, ...above(parent)] : []);

function place(node: Node, parent: Node | undefined, name: string, key: string): void {
  node.parent?.children.delete(node.key);
  Object.assign(node, { parent, name, key });
  parent?.children.set(key, node);
}

/** The node that must come or go before this one can. */
function blockerOf(node: Node, keyOf: Changes['keyOf']): Node | undefined {
  const { task, holds } = node;
  if (task === undefined) return undefined;
  if (task === 'remove') {
    const hasLeft = (held: Node | undefined): boolean => held !== undefined && !above(held).includes(node);
    while (hasLeft(holds.at(-1))) holds.pop();
    return holds.at(-1);
  }
  if (task.into.origin === undefined && task.into.task) return task.into;
  const way = [task.into, ...above(task.into)];
  if (way.includes(node)) return way.find((each) => each.task) ?? node;
  const occupant = task.into.children.get(keyOf(task.name));
  return occupant === node ? undefined : occupant;
}

class Scheduler {
  readonly #changes: Changes;
  readonly #originals = new Map<string, Node>([['/', makeNode('')]]);
  readonly #staged = new Map<string, Node>();
  readonly #steps: Step[] = [];
  readonly #renamed: Entry[] = [];

  constructor(changes: Changes) {
    this.#changes = changes;
  }

  #original(origin: string): Node {
    const known = this.#originals.get(origin);
    if (known) return known;
    const node = makeNode(origin);
    place(node, this.#original(dirname(origin)), basename(origin), this.#changes.keyOf(basename(origin)));
    this.#originals.set(origin, node);
    return node;
  }

  /** Whether something that no step takes away has this name in a folder. */
  #isHeld({ origin, children }: Node, name: string): boolean {
    const known = children.get(this.#changes.keyOf(name));
    if (known) return known.task === undefined;
    return origin !== undefined && this.#changes.exists(`${origin}/${name}`);
  }

  #freeName(folder: Node, { path, kind }: Entry, label: string): string {
    const isTaken = (other: string): boolean =>
      other === path ||
      this.#staged.has(other) ||
      folder.children.has(this.#changes.keyOf(basename(other))) ||
      this.#isHeld(folder, basename(other));
    return basename(freeName(path, label, isTaken, kind === 'folder'));
  }

  /** Returns the nodes that have a task. A replaced file leaves just before its successor comes, and what only goes, last. */
  #setTasks(): Node[] {
    const { entries, removed, staying, label } = this.#changes;
    const leaving = removed.map((origin) => Object.assign(this.#original(origin), { task: 'remove' as const }));
    const arriving = entries.flatMap((entry) => {
      const node = entry.origin === undefined ? makeNode(undefined) : this.#original(entry.origin);
      this.#staged.set(entry.path, node);
      if (entry.origin !== undefined && (!entry.isMoved || staying.has(entry.origin))) return [];
      const into = this.#staged.get(dirname(entry.path)) ?? this.#original(dirname(entry.path));
      const task = { entry, into, name: basename(entry.path) };
      node.task = task;
      for (const holder of above(node)) if (holder.task === 'remove') holder.holds.push(node);
      return { node, task };
    });
    const inTurn = arriving.flatMap(({ node, task }) => {
      if (this.#isHeld(task.into, task.name)) {
        task.name = this.#freeName(task.into, task.entry, label);
        this.#renamed.push(task.entry);
      }
      const occupant = task.into.children.get(this.#changes.keyOf(task.name));
      return occupant?.task === 'remove' ? [occupant, node] : [node];
    });
    return [...new Set([...inTurn, ...leaving])];
  }

  #move(node: Node, into: Node, name: string, entry: Entry): void {
    const path = pathOf(node);
    place(node, into, name, this.#changes.keyOf(name));
    const { origin } = node;
    if (origin === undefined) this.#steps.push({ op: 'create', path: pathOf(node), entry });
    else this.#steps.push({ op: 'move', path, target: pathOf(node), origin, kind: entry.kind });
  }

  /** Does what can be done of these tasks, and of those that they set free. */
  #work(nodes: Node[]): void {
    const ready = nodes.toReversed();
    for (let node = ready.pop(); node; node = ready.pop()) {
      const [{ task, origin = '' }, blocker] = [node, blockerOf(node, this.#changes.keyOf)];
      if (blocker) blocker.waiting.push(node);
      if (blocker || !task) continue;
      if (task === 'remove') {
        this.#steps.push({ op: 'quarantine', path: pathOf(node), origin });
        place(node, undefined, '', '');
      } else this.#move(node, task.into, task.name, task.entry);
      node.task = undefined;
      for (const next of node.waiting.splice(0).reverse()) ready.push(next);
    }
  }

  /** Where moves wait for one another in a circle, one steps aside, into a folder that stays where it is. */
  #park(node: Node, entry: Entry): void {
    const folder = (above(node).findLast(({ task }) => task) ?? node).parent ?? node;
    const name = this.#freeName(folder, { ...entry, path: join(pathOf(folder), node.name) }, 'moving');
    this.#move(node, folder, name, entry);
  }

  schedule(): Schedule {
    const nodes = this.#setTasks();
    this.#work(nodes);
    for (const node of nodes) {
      if (typeof node.task !== 'object' || node.origin === undefined) continue;
      this.#park(node, node.task.entry);
      this.#work([...node.waiting.splice(0), node]);
    }
    this.#work(nodes);
    if (nodes.some(({ task }) => task)) throw new Refusal('its moves cannot be made while some of the files must stay');
    const pathOfEntry = ({ path }: Entry): string => pathOf(this.#staged.get(path) ?? this.#original(path));
    return { steps: this.#steps, pathOf: pathOfEntry, renamed: this.#renamed };
  }
}

export const scheduleSteps = (changes: Changes): Schedule => new Scheduler(changes).schedule();
