// An engine from before the connection test called a tool answers that test with its lines alone.

import type { Send } from '../../common/contract/wire.ts';

export function supplyWarnings(send: Send): Send {
  return async (name, input) => {
    const reply = await send(name, input);
    const isOld = name === 'assistant.test' && reply.ok && Array.isArray(reply.value);
    return isOld ? { ok: true, value: { lines: reply.value, warnings: [] } } : reply;
  };
}
