// Requests that a rule or an instance of a core chore meets, so that a script fails them. The fields are those of cases.ts, and:
//
//   rule   the input of `draft_rule` that passes
//   uses   the core chore, params and trigger that the instance must have. It is run only if files must go or move

export const FORM_CASES = [
  {
    request: 'Make a rule that moves spreadsheets ending in .xlsx from ~/Downloads to ~/Sheets.',
    old: ['Downloads/budget.xlsx', 'Downloads/letter.docx', 'Sheets/first.xlsx'],
    moved: { 'Downloads/budget.xlsx': 'Sheets/budget.xlsx' },
    rule: { folder: '~/Downloads', extension: 'xlsx', action: 'move', to: '~/Sheets' },
  },
  {
    request: 'Whenever a file with "receipt" in its name lands in ~/Scans, file it in ~/Taxes.',
    old: ['Scans/shop receipt 3.pdf', 'Scans/Receipt.png', 'Scans/passport.pdf', 'Taxes/2023.pdf'],
    moved: { 'Scans/shop receipt 3.pdf': 'Taxes/shop receipt 3.pdf', 'Scans/Receipt.png': 'Taxes/Receipt.png' },
    rule: { folder: '~/Scans', name_has: 'receipt', action: 'move', to: '~/Taxes' },
  },
  {
    request: 'Copy the .epub books that arrive in ~/Books to ~/Reader.',
    old: ['Books/emma.epub', 'Books/list.txt', 'Reader/dune.epub'],
    made: { 'Reader/emma.epub': /^Books\/emma\.epub$/ },
    rule: { folder: '~/Books', extension: 'epub', action: 'copy', to: '~/Reader' },
  },
  {
    request: 'Throw away the .torrent files in ~/Fetched once they are older than 10 days.',
    old: ['Fetched/debian.torrent', 'Fetched/debian.iso'],
    fresh: ['Fetched/new.torrent'],
    gone: ['Fetched/debian.torrent'],
    rule: { folder: '~/Fetched', extension: 'torrent', older_than: '10 days', action: 'quarantine' },
  },
  {
    request: 'Back up ~/Thesis to ~/Vault every night.',
    old: ['Thesis/one.tex', 'Vault/note.txt'],
    uses: { chore: 'folder-backup', params: { from: '~/Thesis', to: '~/Vault' }, trigger: 'night' },
  },
  {
    request: 'Check every hour that https://shop.example is up, and tell me if it is not.',
    uses: { chore: 'site-up', params: { url: 'https://shop.example' }, trigger: 'hourly' },
  },
  {
    request: 'Warn me when the drive that holds ~/Media is 80% full.',
    old: ['Media/film.mkv'],
    uses: { chore: 'disk-space', params: { path: '~/Media', line: '80' } },
  },
  {
    request: 'Warn me 30 days before the certificate of https://blog.example runs out.',
    uses: { chore: 'cert-expiry', params: { url: 'https://blog.example', days: '30' } },
  },
  {
    request: 'Use the chore for old downloads on ~/Transfers as well, with 45 days.',
    old: ['Transfers/slides.key'],
    fresh: ['Transfers/new.key'],
    gone: ['Transfers/slides.key'],
    uses: { chore: 'old-downloads', params: { path: '~/Transfers', days: '45' } },
  },
  {
    request: 'Move the videos in ~/Phone to ~/Clips, and leave the photos.',
    old: ['Phone/a.mp4', 'Phone/b.mov', 'Phone/c.jpg', 'Clips/first.mp4'],
    moved: { 'Phone/a.mp4': 'Clips/a.mp4', 'Phone/b.mov': 'Clips/b.mov' },
    rule: { folder: '~/Phone', kind: 'video', action: 'move', to: '~/Clips' },
  },
];
