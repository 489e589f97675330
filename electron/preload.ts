import { contextBridge, ipcRenderer } from 'electron';
import type { Change } from '../engine/api/views.ts';
import { type Bridge, CHANNELS } from './bridge.ts';

const bridge: Bridge = {
  send: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),
  chooseFolder: (start) => ipcRenderer.invoke(CHANNELS.chooseFolder, start),
  subscribe(listener) {
    const forward = (_: unknown, change: Change): void => listener(change);
    ipcRenderer.on(CHANNELS.change, forward);
    return () => void ipcRenderer.off(CHANNELS.change, forward);
  },
};

contextBridge.exposeInMainWorld('aromba', bridge);
