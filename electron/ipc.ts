import { BrowserWindow, dialog, type IpcMainInvokeEvent, ipcMain } from 'electron';
import type { Send } from '../engine/api/client.ts';
import { homeOf } from '../engine/host/folders.ts';
import { CHANNELS } from './bridge.ts';
import { PAGE } from './pages.ts';

/** Answers only the top frame of Aromba's own page. */
function handle(channel: string, answer: (event: IpcMainInvokeEvent, ...values: unknown[]) => unknown): void {
  ipcMain.handle(channel, (event, ...values) => {
    const frame = event.senderFrame;
    if (frame?.parent !== null || frame.url.split('#')[0] !== PAGE) throw new Error('This page may not call Aromba.');
    return answer(event, ...values);
  });
}

async function chooseFolder(event: IpcMainInvokeEvent, start: unknown): Promise<string | null> {
  const window = BrowserWindow.fromWebContents(event.sender);
  if (!window || typeof start !== 'string')
    throw new Error('A folder can be chosen only from the window, starting at a path.');
  const defaultPath = start.replace(/^~(?=\/|$)/, () => homeOf(process.env));
  const { filePaths } = await dialog.showOpenDialog(window, { defaultPath, properties: ['openDirectory'] });
  return filePaths[0] ?? null;
}

export function answerWindow(send: Send): void {
  handle(CHANNELS.call, (_, name, input) => send(name, input));
  handle(CHANNELS.chooseFolder, chooseFolder);
}
