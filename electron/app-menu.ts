import { Menu } from 'electron';

/** A Mac needs an Edit menu for copy and paste to work at all. On Linux the window has no menu bar. */
export function setAppMenu(): void {
  const mac = process.platform === 'darwin';
  Menu.setApplicationMenu(
    mac ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }]) : null,
  );
}
