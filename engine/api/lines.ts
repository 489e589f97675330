import type { Socket } from 'node:net';

/** Calls back with each line that a socket sends. A line past the limit calls `onTooLong` and ends the reading. */
export function readLines(socket: Socket, limit: number, onLine: (line: string) => void, onTooLong: () => void): void {
  let partial = '';
  const onData = (chunk: string): void => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    if (lines.some((line) => line.length > limit)) {
      socket.off('data', onData);
      onTooLong();
      return;
    }
    partial = lines.pop() ?? '';
    for (const line of lines) onLine(line);
  };
  socket.setEncoding('utf8').on('data', onData);
}
