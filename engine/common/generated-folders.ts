const GENERATED =
  /^.*?\/(node_modules|\.venv|__pycache__|\.pytest_cache|\.git(?=\/(objects|logs|refs|index|[A-Z_]+)(\/|$)))(?=\/|$)/;

/** The folder that holds this path, if tools fill that and nobody reads it. Git's hooks and configuration do not count. */
export function generatedFolderOf(path: string): string | undefined {
  return GENERATED.exec(path)?.[0];
}
