// The window's files are served under a scheme of their own, so the page has an origin and no way to `file:`.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol, session } from 'electron';
import { hasCode } from '../engine/common/errors.ts';
import { within } from '../engine/platform/files/paths.ts';
import { appRoot } from '../engine/platform/host/app.ts';

const SCHEME = 'aromba';
export const PAGE = `${SCHEME}://app/index.html`;

const ROOT = join(appRoot, 'dist/renderer');
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; frame-src aromba://app/result; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/** The blank frame into which the window puts a page of the assistant's. Nothing runs there, and nothing is fetched. */
const RESULT_FRAME = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy':
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin",
};
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
  '.svg': 'image/svg+xml',
};

/** Must be called before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

async function serve(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (pathname === '/result') return new Response('<!doctype html>', { headers: RESULT_FRAME });
  const file = join(ROOT, pathname);
  const type = TYPES[extname(file)];
  try {
    if (type && within(file, ROOT)) {
      return new Response(await readFile(file), {
        headers: { 'content-type': type, 'content-security-policy': POLICY },
      });
    }
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
  }
  return new Response(null, { status: 404 });
}

/** Left until the first window, since touching Chromium's session makes it load one. */
export function servePages(): void {
  if (protocol.isProtocolHandled(SCHEME)) return;
  protocol.handle(SCHEME, serve);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  // The spell checker would fetch its dictionaries from the network.
  session.defaultSession.setSpellCheckerEnabled(false);
  session.defaultSession.setSpellCheckerLanguages([]);
}
