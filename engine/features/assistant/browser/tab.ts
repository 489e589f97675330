// One conversation's browser. Its profile is new and empty, and goes when it closes.

import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Browser, chromium, type Dialog, type Page, type Request, type Route } from 'playwright-core';
import { messageOf, Refusal } from '../../../common/errors.ts';
import { SECOND } from '../../../common/time.ts';
import { shorten } from '../../../common/words.ts';
import { removeTree } from '../../../platform/files/remove.ts';
import { runsFolder } from '../../../platform/host/folders.ts';
import type { Host } from '../../../platform/host/host.ts';
import type { MayReach } from '../address-check.ts';
import type { BrowserProxy } from './proxy.ts';
import { startProxy } from './proxy.ts';

const ACTION_TIME = 15 * SECOND;
/** How long a page may take to fall quiet. What the user has accepted may need several requests, one after another. */
const SETTLING_TIME = { usual: 3 * SECOND, accepted: 12 * SECOND };
const QUIET_TIME = SECOND / 2;
const MOST_NOTED = 20;
const MOST_FOLLOWED = 1000;
const READING = ['GET', 'HEAD'];

const ARGUMENTS = [
  '--disable-quic',
  // Nothing but the proxy may look a name up, or send a packet.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium sends every WebSocket, even a worker's, to the SOCKS proxy. Ours speaks no SOCKS, so none connects. */
function proxyArguments({ url }: BrowserProxy): string[] {
  const { host } = new URL(url);
  return [`--proxy-server=http=${host};https=${host};socks=socks5://${host}`, '--proxy-bypass-list=<-loopback>'];
}

/** What the guards have kept back since the last action began. */
export interface KeptBack {
  /** A page that the browser was to go to, on a host that may not be visited. */
  page: URL | undefined;
  /** Such hosts, from which the page wanted parts. */
  hosts: Set<string>;
  /** The hosts to which the page tried to send something. */
  sends: Set<string>;
  /** By host, why it was not reached. */
  failures: Map<string, unknown>;
}

const nothingKept = (): KeptBack => ({ page: undefined, hosts: new Set(), sends: new Set(), failures: new Map() });

export class Tab {
  /** By a field's ref, what has been put into it on this page. */
  readonly typed = new Map<string, string>();
  keptBack: KeptBack = nothingKept();
  /** It changes with each action, so that a card is good only for the page as it was. */
  stamp = '';
  /** Whether something was let through since the last action began. */
  hasSent = false;
  #mayVisit: (host: string) => boolean = () => false;
  /** Set while an action that the user has accepted is under way. */
  #maySendTo: readonly string[] = [];
  /** The requests that have begun since the last action did, each with whether it has ended. */
  readonly #requests = new Map<Request, boolean>();
  #lastTraffic = 0;
  #page: Page | undefined;
  #browser: Browser | undefined;
  #proxy: BrowserProxy | undefined;
  #folder: string | undefined;

  static async open(host: Host, program: string, mayReach: MayReach): Promise<Tab> {
    const tab = new Tab();
    try {
      await tab.#start(host, program, mayReach);
      return tab;
    } catch (error) {
      await tab.close();
      throw new Refusal(`${program} did not start: ${shorten(messageOf(error), 600)}`, { cause: error });
    }
  }

  async #start(host: Host, program: string, mayReach: MayReach): Promise<void> {
    this.#proxy = await startProxy({
      mayReach,
      mayVisit: (name) => this.#mayVisit(name),
      onFailure: (name, error) => void this.keptBack.failures.set(name, error),
    });
    mkdirSync(runsFolder(host.folders), { recursive: true, mode: 0o700 });
    this.#folder = mkdtempSync(join(runsFolder(host.folders), 'browser-'));
    this.#browser = await chromium.launch({
      executablePath: program,
      args: [...ARGUMENTS, ...proxyArguments(this.#proxy)],
      env: { HOME: this.#folder, PATH: host.path.folders.join(':'), LANG: host.env.LANG ?? 'C.UTF-8' },
      // Chromium has no sandbox for root.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 2 * ACTION_TIME,
    });
    await this.#guardSends(this.#browser);
    const context = await this.#browser.newContext({
      acceptDownloads: false,
      serviceWorkers: 'block',
      viewport: { width: 1200, height: 800 },
    });
    context.setDefaultTimeout(ACTION_TIME);
    await context.route(/./, (route) => this.#judge(route));
    await context.routeWebSocket(/./, (socket) => socket.close());
    context.on('request', (request) => this.#note(request));
    context.on('requestfinished', (request) => this.#noteEnd(request));
    context.on('requestfailed', (request) => this.#noteEnd(request));
    context.on('dialog', (dialog) => this.#answer(dialog));
    context.on('page', (page) => this.#follow(page));
    await context.newPage();
  }

  /** A page's routes miss a redirect, a shared worker, and what a page sends as it is left. The browser's own do not. */
  async #guardSends(browser: Browser): Promise<void> {
    const session = await browser.newBrowserCDPSession();
    session.on('Fetch.requestPaused', ({ requestId, request: { method, url } }) => {
      const isHeld = !READING.includes(method) && this.#holdsBack(new URL(url).hostname);
      // Either fails only if the page has gone meanwhile.
      void Promise.allSettled([
        isHeld
          ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
          : session.send('Fetch.continueRequest', { requestId }),
      ]);
    });
    await session.send('Fetch.enable');
  }

  /** Judges something that would be sent, and notes it if it may not be. */
  #holdsBack(host: string): boolean {
    const isHeld = !this.#maySendTo.includes(host);
    this.hasSent ||= !isHeld;
    if (isHeld && this.keptBack.sends.size < MOST_NOTED) this.keptBack.sends.add(host);
    return isHeld;
  }

  /** A page that another one opens takes its place. */
  #follow(page: Page): void {
    const opener = this.#page;
    this.#page = page;
    page.on('domcontentloaded', () => page === this.#page && this.typed.clear());
    // It may have closed itself already.
    void Promise.allSettled([opener?.close()]);
  }

  /** This also hears of redirects, which only the proxy can stop. */
  #note(request: Request): void {
    if (this.#requests.size < MOST_FOLLOWED) this.#requests.set(request, false);
    this.#lastTraffic = performance.now();
    const address = new URL(request.url());
    if (!/^https?:$/.test(address.protocol) || this.#mayVisit(address.hostname)) return;
    if (isWholePage(request)) this.keptBack.page = address;
    else if (this.keptBack.hosts.size < MOST_NOTED) this.keptBack.hosts.add(address.hostname);
  }

  #noteEnd(request: Request): void {
    if (this.#requests.has(request)) this.#requests.set(request, true);
    this.#lastTraffic = performance.now();
  }

  /** "Are you sure?" gets a yes only from an action that the user has accepted. */
  #answer(dialog: Dialog): void {
    const isYes = dialog.type() === 'beforeunload' || (dialog.type() === 'confirm' && this.#maySendTo.length > 0);
    // Either fails only if the page has gone meanwhile.
    void Promise.allSettled([isYes ? dialog.accept() : dialog.dismiss()]);
  }

  /** Whether the last action has led to any request. */
  get hasRequested(): boolean {
    return this.#requests.size > 0;
  }

  /** Whether one of those has yet to be answered. */
  get isLoading(): boolean {
    return this.#requests.values().some((hasEnded) => !hasEnded);
  }

  /** A page that never falls quiet is read as it stands. */
  async #settle(time: number): Promise<void> {
    this.#lastTraffic = performance.now();
    const end = performance.now() + time;
    const isBusy = (): boolean => this.isLoading || performance.now() - this.#lastTraffic < QUIET_TIME;
    while (this.isAlive && isBusy() && performance.now() < end) await sleep(QUIET_TIME / 5);
  }

  async #judge(route: Route): Promise<void> {
    const request = route.request();
    const { hostname } = new URL(request.url());
    // A form that is sent by GET goes to another page, with its fields in the address.
    const isSending = !READING.includes(request.method()) || (request.isNavigationRequest() && this.typed.size > 0);
    const isHeld = isSending && this.#holdsBack(hostname);
    // Either fails only if the page has gone meanwhile. A page that is aborted leaves the one before it in place.
    await Promise.allSettled([isHeld || !this.#mayVisit(hostname) ? route.abort('aborted') : route.continue()]);
  }

  get page(): Page {
    if (this.#page && !this.#page.isClosed()) return this.#page;
    throw new Refusal('The page has closed.');
  }

  get isAlive(): boolean {
    return this.#browser?.isConnected() === true && this.#page?.isClosed() === false;
  }

  /** Does something that may change the page, and waits a moment for that to settle. */
  async act(
    { mayVisit, maySendTo = [] }: { mayVisit(host: string): boolean; maySendTo?: readonly string[] },
    action: (page: Page) => Promise<unknown>,
  ): Promise<void> {
    this.keptBack = nothingKept();
    this.#requests.clear();
    this.hasSent = false;
    this.stamp = randomUUID();
    this.#mayVisit = mayVisit;
    this.#maySendTo = maySendTo;
    try {
      await action(this.page);
      await this.#settle(maySendTo.length > 0 ? SETTLING_TIME.accepted : SETTLING_TIME.usual);
    } finally {
      this.#maySendTo = [];
    }
  }

  async close(): Promise<void> {
    this.#proxy?.close();
    await this.#browser?.close();
    if (this.#folder) removeTree(this.#folder);
  }
}

function isWholePage(request: Request): boolean {
  if (!request.isNavigationRequest()) return false;
  try {
    return request.frame().parentFrame() === null;
  } catch {
    // The first request of a new window is made before its frame exists.
    return true;
  }
}
