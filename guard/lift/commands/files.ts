import type { CommandDescription, CommandTable } from './description.js';

const RECURSIVE = { '-r -R --recursive': { recursive: true } };
const INTO_FOLDER = { '-t --target-directory': { operands: 'source*' } };

const copying: CommandDescription = {
  operands: 'source* destination',
  options: { '-t --target-directory': 'destination', '-S --suffix': 'text' },
  when: INTO_FOLDER,
};

const owning = (first: string): CommandDescription => ({
  operands: `${first} attributes*`,
  options: { '--reference': 'text' },
  // `chmod -x file` gives its mode as if it were an option.
  when: { '-R --recursive': { recursive: true }, '--reference -x -w -r': { operands: 'attributes*' } },
});

const tar: CommandDescription = {
  bareOptions: true,
  options: {
    '-f --file': 'digest',
    '-C --directory': 'base',
    '--exclude': 'exclude',
    '-T --files-from': 'listed',
    '-X --exclude-from': 'read',
    '-I --use-compress-program --to-command -F --info-script --rsh-command': 'shell',
    '--transform --strip-components --owner --group --mode -N -b': 'text',
  },
  when: {
    '-P --absolute-names': { unknown: 'it may write anywhere' },
    '-c -r -u --create --append --update': {
      operands: 'read*',
      recursive: true,
      unknown: undefined,
      options: { '-f --file': 'write' },
    },
    '-x --extract --get': {
      operands: 'write*',
      options: { '-C --directory': 'unpack' },
      implied: { unpack: '.' },
      when: { '-O --to-stdout': { operands: 'read*', implied: {} } },
    },
    '--remove-files': { operands: 'delete*' },
    '--checkpoint-action': { unknown: 'it runs a command' },
  },
};

/** Commands that list, make, copy, move and remove files. */
export const fileCommands = (): CommandTable => ({
  'ls gls ll la dir vdir exa eza lsd': {
    operands: 'list*',
    default: '.',
    prints: 'names',
    skipsHidden: true,
    options: { '-I --ignore -w': 'text' },
    when: { '-a -A --all --almost-all': { skipsHidden: false } },
  },
  tree: {
    operands: 'list*',
    default: '.',
    skipsHidden: true,
    options: { '-o': 'write', '-L -I -P -H': 'text' },
    when: {
      '-a': { skipsHidden: false },
      '-i': { prints: 'names' },
      '--fromfile': { operands: 'read*', prints: undefined },
    },
  },
  'du gdu dust ncdu': { operands: 'list*', default: '.', options: { '-d --exclude --max-depth': 'text' } },
  'fd fdfind': {
    operands: 'text list*',
    implied: { list: '.' },
    prints: 'names',
    skipsHidden: true,
    options: {
      '-e -t -d -E -S -o -c -j --extension --type --exclude --size --owner --color --threads --and --format':
        'text',
      '--max-depth --min-depth --exact-depth --max-results --batch-size --ignore-file --path-separator':
        'text',
      '--changed-within --changed-before --changed-after --change-newer-than --change-older-than --newer --older':
        'text',
      '--search-path': 'list',
      '-C --base-directory': 'folder',
      '-x -X --exec --exec-batch': 'for-each',
    },
    when: { '-H --hidden -u --unrestricted': { skipsHidden: false } },
  },
  'stat gstat namei filefrag lsar cygpath wslpath mdls lsattr getfacl locate mlocate mdfind pathchk sync':
    'text*',
  mktemp: { options: { '-p': 'base' }, prints: 'temporary' },
  mkfifo: 'create*',
  mkdir: { operands: 'mkdir*', options: { '-m --mode': 'text' } },
  touch: { operands: 'create*', options: { '-d -t -r --date --reference': 'text' } },
  'truncate fallocate': { operands: 'write*', options: { '-s -l -r --size --length': 'text' } },
  'rm unlink srm': { operands: 'delete*', when: RECURSIVE },
  rmdir: 'prune*',
  shred: { operands: 'delete*', options: { '-n -s': 'text' }, tags: ['data_loss'] },
  'rimraf trash trash-put del-cli': { operands: 'delete*', recursive: true },
  'cp gcp ditto': {
    ...copying,
    when: {
      ...INTO_FOLDER,
      '-r -R -a --recursive --archive': { recursive: true },
      '-n --no-clobber': { transfer: 'keep' },
      '-f -i --force --interactive --update': { transfer: 'copy' },
      '-s -l --symbolic-link --link': { transfer: 'link' },
    },
  },
  'mv gmv': { ...copying, transfer: 'move' },
  'ln link': { ...copying, transfer: 'link' },
  install: {
    ...copying,
    options: { ...copying.options, '-m --mode': 'mode', '-o -g': 'text' },
    when: { ...INTO_FOLDER, '-d': { operands: 'create*' } },
  },
  'rename prename': { operands: 'perl edit*', when: { '-n': { operands: 'perl list*' } } },
  chmod: owning('mode'),
  'chown chgrp chcon chattr chflags setfacl xattr': owning('text'),
  dd: { options: { 'if=': 'read', 'of=': 'write' } },
  'apply_patch applypatch': { operands: 'patch-text', implied: { patch: '-' }, alone: { implied: {} } },
  patch: {
    operands: 'edit patch',
    options: { '-i --input': 'patch', '-d --directory': 'folder', '-o --output': 'write', '-p': 'text' },
    implied: { patch: '-' },
    when: { '--dry-run': { operands: 'read read', implied: {} } },
  },
  'gzip gunzip bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd pzstd unpigz unlz4 compress uncompress pigz pbzip2 lz4 lzop brotli':
    {
      operands: 'edit*',
      options: { '-S': 'text', '-o': 'write' },
      when: { ...RECURSIVE, '-c -k -t -l --stdout --keep --test --list': { operands: 'read*' } },
    },
  'tar gtar gnutar bsdtar': tar,
  zip: {
    operands: 'write read*',
    options: { '-x --exclude': 'exclude', '-P': 'text' },
    when: {
      ...RECURSIVE,
      '-m --move': { operands: 'write delete*' },
      '-@': { implied: { listed: '-' } },
      '-TT': { unknown: 'it runs a command' },
    },
  },
  'unzip unrar': {
    operands: 'digest write*',
    options: { '-d': 'unpack' },
    implied: { unpack: '.' },
    when: {
      '-l -t -v': { operands: 'digest', implied: {} },
      '-p -c': { operands: 'digest read*', implied: {} },
    },
  },
  'zipinfo zipdetails lzmainfo mimetype': 'digest*',
  cpio: {
    options: { '-F -O': 'write', '-I': 'read', '-H': 'text' },
    when: {
      '-o --create': { implied: { listed: '-' } },
      '-p --pass-through': { operands: 'unpack', implied: { listed: '-' } },
      '-i --extract': { implied: { unpack: '.' } },
    },
  },
  'convert magick ffmpeg': {
    operands: 'input* write',
    options: { '-i': 'input' },
    alone: { operands: 'write' },
  },
  mogrify: 'input* edit',
  'optipng jpegoptim pngquant flac oggenc mp3gain mid3iconv mid3v2 id3v2': {
    operands: 'input*',
    inPlace: true,
  },
  'fdupes jdupes': { operands: 'digest*', when: { '-d --delete': { operands: 'delete*', recursive: true } } },
  'ps2pdf pdf2ps pdfunite pdftoppm sox lame avconv cwebp rsvg-convert': 'input* write',
  'mplayer mpv vlc afplay ffprobe mediainfo okular evince eog': {
    operands: 'digest*',
    when: { '*://*': { operands: 'url*' } },
  },
  jar: tar,
  'vi vim nvim view vimdiff nano emacs ed ex': {
    operands: 'read*',
    language: 'editor',
    when: {
      '\\-': { language: undefined },
      '-c -s -S -u -e -E --cmd --eval --batch -l -f +*': { unknown: 'an editor can run any command' },
    },
  },
});
