export const AGENTS = `
  -- The tasks of coding agents (see features/agents/tasks.ts). setup, said, progress and result are JSON.
  CREATE TABLE agent_tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    setup TEXT NOT NULL,
    folder TEXT NOT NULL,
    state TEXT NOT NULL,
    said TEXT NOT NULL,
    heard INTEGER NOT NULL DEFAULT 0,
    isUnasked INTEGER NOT NULL,
    conversation INTEGER REFERENCES conversations ON DELETE SET NULL,
    card INTEGER,
    session TEXT,
    stage TEXT,
    cutOffs INTEGER NOT NULL DEFAULT 0,
    handBack INTEGER,
    remark TEXT,
    finding TEXT,
    run INTEGER,
    progress TEXT NOT NULL,
    result TEXT
  ) STRICT;

  CREATE TRIGGER agent_task_forgotten AFTER DELETE ON agent_tasks BEGIN
    DELETE FROM deliveries WHERE kind = 'agent' AND item = old.handBack;
  END;
  CREATE TRIGGER agent_task_handed_back AFTER UPDATE OF handBack ON agent_tasks WHEN old.handBack IS NOT new.handBack BEGIN
    DELETE FROM deliveries WHERE kind = 'agent' AND item = old.handBack;
  END;
`;
