// A scripted answer as the events of each provider's stream. A `thought` comes with the `seal` that signs it.

const pieces = (text) => text.match(/.{1,7}/gsu) ?? [];
const inputOf = (call) => call.raw ?? JSON.stringify(call.input ?? {});
const typed = (type, rest) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;

function* chatCompletions({ text = '', thought = '', calls = [], tokens, finish }) {
  const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
  const event = (rest) =>
    `data: ${JSON.stringify({ id: 'c1', object: 'chat.completion.chunk', created: 1, model: 'm', ...rest })}\n\n`;
  yield event(chunk({ role: 'assistant', content: '' }));
  for (const reasoning_content of pieces(thought)) yield event(chunk({ reasoning_content }));
  for (const content of pieces(text)) yield event(chunk({ content }));
  for (const [index, call] of calls.entries()) {
    yield event(
      chunk({ tool_calls: [{ index, id: call.id, type: 'function', function: { name: call.name, arguments: '' } }] }),
    );
    for (const part of pieces(inputOf(call)))
      yield event(chunk({ tool_calls: [{ index, function: { arguments: part } }] }));
  }
  const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
  yield `${event(chunk({}, finish ?? (calls.length > 0 ? 'tool_calls' : 'stop')))}${event({ choices: [], usage })}data: [DONE]\n\n`;
}

function* anthropic({ text = '', thought, seal, calls = [], tokens, finish }) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  yield typed('message_start', {
    message: { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], usage },
  });
  const thinking = [
    { type: 'thinking', thinking: '' },
    [
      { type: 'thinking_delta', thinking: thought },
      { type: 'signature_delta', signature: seal },
    ],
  ];
  const blocks = [
    ...(thought ? [thinking] : []),
    ...(text ? [[{ type: 'text', text: '' }, pieces(text).map((part) => ({ type: 'text_delta', text: part }))]] : []),
    ...calls.map((call) => [
      { type: 'tool_use', id: call.id, name: call.name, input: {} },
      pieces(inputOf(call)).map((part) => ({ type: 'input_json_delta', partial_json: part })),
    ]),
  ];
  for (const [index, [content_block, deltas]] of blocks.entries()) {
    yield typed('content_block_start', { index, content_block });
    for (const delta of deltas) yield typed('content_block_delta', { index, delta });
    yield typed('content_block_stop', { index });
  }
  const stop_reason = finish === 'length' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  yield typed('message_delta', { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 10 } }) +
    typed('message_stop', {});
}

function* responses({ text = '', thought, seal, calls = [], tokens }) {
  yield typed('response.created', { response: { id: 'resp_1', created_at: 1, model: 'm' } });
  const items = [
    ...(thought ? [{ type: 'reasoning', id: `rs_${seal}`, encrypted_content: seal, summary: [] }] : []),
    ...(text
      ? [{ type: 'message', id: `msg_${seal}`, role: 'assistant', content: [{ type: 'output_text', text }] }]
      : []),
    ...calls.map((call) => ({
      type: 'function_call',
      id: `fc_${call.id}`,
      call_id: call.id,
      name: call.name,
      arguments: inputOf(call),
      status: 'completed',
    })),
  ];
  for (const [output_index, item] of items.entries()) {
    yield typed('response.output_item.added', { output_index, item: item.content ? { ...item, content: [] } : item });
    for (const delta of item.type === 'message' ? pieces(text) : [])
      yield typed('response.output_text.delta', { output_index, item_id: item.id, delta });
    yield typed('response.output_item.done', { output_index, item });
  }
  yield typed('response.completed', {
    response: { id: 'resp_1', usage: { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 } },
  });
}

/** The signature is on the first call, or else on an empty text at the end. */
function* gemini({ text = '', thought, seal, calls = [], tokens }) {
  const event = (parts, end = {}, rest = {}) =>
    `data: ${JSON.stringify({ candidates: [{ content: { role: 'model', parts }, ...end }], ...rest })}\n\n`;
  for (const piece of pieces(text)) yield event([{ text: piece }]);
  const [first = { text: '' }, ...others] = calls.map(({ id, name, input = {} }) => ({
    functionCall: { id, name, args: input },
  }));
  const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 };
  yield event(
    [{ ...first, thoughtSignature: thought && seal }, ...others],
    { finishReason: 'STOP' },
    { usageMetadata },
  );
}

export function eventsFor(path, step) {
  if (path.includes(':streamGenerateContent')) return [...gemini(step)];
  if (path.endsWith('/responses')) return [...responses(step)];
  return [...(path.endsWith('/messages') ? anthropic : chatCompletions)(step)];
}
