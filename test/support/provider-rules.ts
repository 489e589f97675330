// What each provider's documentation says that it refuses. Set one as a scripted server's `rules`.

const ids = (items, pick) => items.map(pick).filter(Boolean).sort().join();

/** `check` returns the words of a refusal. It is given every answer so far, each with the `seal` that it was signed with. */
function rules(check) {
  const answers = [];
  return {
    check: (request) => check(request, answers),
    sign(request, step) {
      const seal = `sealed${answers.length}`;
      answers.push({ ...step, calls: step.calls ?? [], seal, request });
      return seal;
    },
  };
}

const makerOf = (answers, id) => answers.find(({ calls }) => calls.some((call) => call.id === id));

function openAi({ path, body }, answers) {
  if (!path.endsWith('/responses'))
    return body.tools && body.reasoning_effort !== 'none'
      ? 'Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses'
      : undefined;
  const { input, store, include = [] } = body;
  const of = (type) => input.filter((item) => item.type === type);
  if (store !== false || !include.includes('reasoning.encrypted_content')) return 'This account may store nothing';
  if (of('item_reference').length > 0) return 'Items are not persisted when `store` is set to false';
  if (ids(of('function_call'), (each) => each.call_id) !== ids(of('function_call_output'), (each) => each.call_id))
    return 'No tool output found for function call';
  const isOwn = (seal) => answers.some((each) => each.seal === seal && each.request.body.model === body.model);
  if (!of('reasoning').every((item) => isOwn(item.encrypted_content)))
    return 'The encrypted content could not be verified';
  const lacksReasoning = ({ call_id }) => {
    const maker = makerOf(answers, call_id);
    return maker?.thought && !of('reasoning').some((item) => item.encrypted_content === maker.seal);
  };
  if (of('function_call').some((call) => call.id && lacksReasoning(call)))
    return "An item of type 'function_call' was provided without its required 'reasoning' item";
}

function gemini({ path, body: { contents } }, answers) {
  const parts = contents.flatMap((content) => content.parts);
  if (ids(parts, (part) => part.functionCall?.name) !== ids(parts, (part) => part.functionResponse?.name))
    return 'The number of function response parts must equal the number of function call parts';
  const isValid = (seal) =>
    seal === 'skip_thought_signature_validator' ||
    answers.some((each) => each.seal === seal && each.request.path === path);
  if (parts.some(({ thoughtSignature }) => thoughtSignature && !isValid(thoughtSignature)))
    return 'Corrupted thought signature';
  const turn = contents.slice(contents.findLastIndex(({ role, parts }) => role === 'user' && parts[0].text));
  const firstCalls = turn.flatMap((content) => content.parts.find((part) => part.functionCall) ?? []);
  if (firstCalls.some((part) => !part.thoughtSignature)) return 'Function call is missing a thought_signature';
}

function deepSeek({ body }, answers) {
  const isWhole = ({ tool_calls: [call], reasoning_content }) =>
    reasoning_content === (makerOf(answers, call.id)?.thought ?? reasoning_content ?? '');
  if (!body.messages.filter((message) => message.tool_calls).every(isWhole))
    return 'The reasoning_content in the thinking mode must be passed back to the API';
}

/** A thinking block is bound to its text, its model and all that came before it. */
function anthropic({ body }, answers) {
  const prefix = ({ model, system, tools, messages }, end) =>
    JSON.stringify([model, system, tools, messages.slice(0, end)]);
  for (const [at, { content }] of body.messages.entries()) {
    if (content.some(({ type, text }) => type === 'text' && !text.trim())) return 'Text blocks must not be blank';
    for (const { thinking, signature } of content.filter(({ type }) => type === 'thinking')) {
      const maker = answers.find(({ seal, thought }) => seal === signature && thought === thinking);
      if (!maker) return 'Invalid `signature` in `thinking` block';
      if (prefix(maker.request.body) !== prefix(body, at))
        return 'Invalid `signature` in `thinking` block. The block is bound to a different conversation';
    }
  }
}

const RULES = { 'openai-responses': openAi, gemini, deepseek: deepSeek, anthropic };

export const rulesOf = (provider) => rules(RULES[provider]);
