import type { Readable } from 'node:stream';

const NEWLINE = 0x0a;

function textOf(parts: Buffer[]): string {
  const line = Buffer.concat(parts).toString();
  return line.slice(line.startsWith('\ufeff') ? 1 : 0, line.endsWith('\r') ? -1 : undefined);
}

/**
 * Calls back with each line that a socket sends, without its BOM or line end. A line of more than `limit` bytes calls
 * `onTooLong`, and all that follows is thrown away. Returns a function that hands over a last line with no newline.
 */
export function readLines(
  socket: Readable,
  limit: number,
  onLine: (line: string) => void,
  onTooLong: () => void,
): () => void {
  let parts: Buffer[] = [];
  let bytes = 0;
  let refused = false;
  const take = (): string => {
    const line = textOf(parts);
    [parts, bytes] = [[], 0];
    return line;
  };
  socket.on('data', (chunk: Buffer) => {
    for (let from = 0; from < chunk.length && !refused; ) {
      const newline = chunk.indexOf(NEWLINE, from);
      const to = newline === -1 ? chunk.length : newline;
      parts.push(chunk.subarray(from, to));
      bytes += to - from;
      from = to + 1;
      // A BOM and a CR do not count.
      refused = bytes > limit && Buffer.byteLength(textOf(parts)) > limit;
      if (refused) {
        [parts, bytes] = [[], 0];
        onTooLong();
      } else if (newline !== -1) onLine(take());
    }
  });
  return () => {
    if (bytes > 0) onLine(take());
  };
}
