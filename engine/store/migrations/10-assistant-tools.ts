export const ASSISTANT_TOOLS = `
  -- What a model's server wants back with an answer of its own, such as signed reasoning. It is JSON.
  ALTER TABLE messages ADD COLUMN reasoning TEXT;

  -- The tool calls of a flow's prompt, as JSON.
  ALTER TABLE tasks ADD COLUMN calls TEXT NOT NULL DEFAULT '[]';

  -- The HTML pages on which the assistant shows a result.
  CREATE TABLE result_pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    html TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 1,
    UNIQUE (conversation, name)
  ) STRICT;

  CREATE TRIGGER card_forgotten AFTER DELETE ON cards BEGIN
    DELETE FROM deliveries WHERE kind = 'card' AND item = old.id;
  END;
`;
