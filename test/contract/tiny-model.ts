// A model of 256 kB in GGUF, which llama.cpp and Ollama load. It knows nothing, and counts a token for each byte.
// It shows how a server treats a request, and never how good an answer is.

const WIDTH = 64;
const BYTES = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
const TOKENS = ['<unk>', '<s>', '</s>', ...BYTES, '\u2581'];
const TOKEN_KINDS = [2, 3, 3, ...BYTES.map(() => 6), 1];
const TYPES = { u32: 4, i32: 5, f32: 6, text: 8, list: 9 };

const CHAT_TEMPLATE = `{% if tools %}<|im_start|>system
<tools>{% for t in tools %}{{ t | tojson }}{% endfor %}</tools><|im_end|>
{% endif %}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or '' }}{% for c in m.tool_calls or [] %}<tool_call>
{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

/** Ollama reads its own kind of template, and takes tools only if that names them. */
export const OLLAMA_TEMPLATE = `{{ if .Tools }}<tools>{{ range .Tools }}{{ . }}{{ end }}</tools>
{{ end }}{{ range .Messages }}<{{ .Role }}>{{ .Content }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}
{{ end }}<assistant>`;

const raw = (numbers) => Buffer.from(numbers.buffer);
const u64 = (number) => raw(BigUint64Array.of(BigInt(number)));
const ENCODERS = {
  u32: (number) => raw(Uint32Array.of(number)),
  i32: (number) => raw(Int32Array.of(number)),
  f32: (number) => raw(Float32Array.of(number)),
  text: (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]),
};
const { u32, text } = ENCODERS;

function field([key, type, value]) {
  const typed = Array.isArray(value)
    ? [u32(TYPES.list), u32(TYPES[type]), u64(value.length), ...value.map(ENCODERS[type])]
    : [u32(TYPES[type]), ENCODERS[type](value)];
  return Buffer.concat([text(key), ...typed]);
}

const FIELDS = [
  ['general.architecture', 'text', 'llama'],
  ['general.file_type', 'u32', 0],
  ['llama.context_length', 'u32', 65_536],
  ['llama.embedding_length', 'u32', WIDTH],
  ['llama.block_count', 'u32', 1],
  ['llama.feed_forward_length', 'u32', WIDTH],
  ['llama.attention.head_count', 'u32', 1],
  ['llama.attention.head_count_kv', 'u32', 1],
  ['llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5],
  ['llama.rope.dimension_count', 'u32', WIDTH],
  ['tokenizer.ggml.model', 'text', 'llama'],
  ['tokenizer.ggml.tokens', 'text', TOKENS],
  ['tokenizer.ggml.scores', 'f32', TOKENS.map(() => 0)],
  ['tokenizer.ggml.token_type', 'i32', TOKEN_KINDS],
  ['tokenizer.ggml.bos_token_id', 'u32', 1],
  ['tokenizer.ggml.eos_token_id', 'u32', 2],
  ['tokenizer.chat_template', 'text', CHAT_TEMPLATE],
];

const filled = (name, shape, value) => ({
  name,
  shape,
  weights: new Float32Array(shape.reduce((a, b) => a * b)).fill(value),
});

/** The layer adds nothing, so each token alone decides the next: an "a" follows anything, and the end follows an "a". */
function tensors() {
  const [embedding, output] = [
    filled('token_embd', [WIDTH, TOKENS.length], 1),
    filled('output', [WIDTH, TOKENS.length], 0),
  ];
  const row = (token) => [TOKENS.indexOf(token) * WIDTH, (TOKENS.indexOf(token) + 1) * WIDTH];
  embedding.weights.fill(-1, ...row('<0x61>'));
  output.weights.fill(1, ...row('<0x61>')).fill(-1, ...row('</s>'));
  const layer = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    embedding,
    output,
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => filled(name, [WIDTH], 1)),
    ...layer.map((name) => filled(`blk.0.${name}`, [WIDTH, WIDTH], 0)),
  ];
}

/** It answers everything with "a". */
export function tinyModel() {
  const all = tensors();
  const parts = [Buffer.from('GGUF'), u32(3), u64(all.length), u64(FIELDS.length), ...FIELDS.map(field)];
  let offset = 0;
  for (const { name, shape, weights } of all) {
    parts.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += weights.byteLength;
  }
  const head = Buffer.concat(parts);
  const padding = Buffer.alloc((32 - (head.length % 32)) % 32);
  return Buffer.concat([head, padding, ...all.map(({ weights }) => raw(weights))]);
}
