import type { CommandDescription, CommandTable } from './description.js';

const grep: CommandDescription = {
  operands: 'search read*',
  prints: 'lines',
  options: {
    '-e --regexp': 'search',
    '-f --file': 'read',
    '--include': 'include',
    '--exclude --exclude-dir': 'exclude',
    '-A -B -C -m -d -D --context --after-context --before-context --max-count --directories --label': 'text',
  },
  when: {
    '-r -R --recursive --dereference-recursive -d --directories': { recursive: true, default: '.' },
    '-e --regexp': { operands: 'read*' },
    // These print lines that the pattern does not describe.
    '-f --file': { operands: 'read*', options: { '-e --regexp': 'text' } },
    '-v --invert-match': { inverts: true },
    '-o --only-matching -n --line-number': { prints: undefined },
    '-l -L --files-with-matches --files-without-match': { summarises: true, prints: 'names' },
    '-c --count': { summarises: true, prints: 'word' },
    '-q --quiet --silent': { summarises: true, prints: 'nothing' },
  },
};

const ripgrep: CommandDescription = {
  operands: 'search read*',
  default: '.',
  recursive: true,
  skipsHidden: true,
  options: {
    '-e --regexp': 'search',
    '-f --file': 'read',
    '-g --glob --iglob': 'include',
    '--pre --hostname-bin --pager': 'shell',
    '-A -B -C -m -t -T -j -M -r -d -E --context --type --type-not --max-count --max-depth --replace --sort --color':
      'text',
  },
  when: {
    '-. --hidden -u --unrestricted': { skipsHidden: false },
    '-e --regexp -f --file': { operands: 'read*' },
    '-v --invert-match --passthru': { inverts: true },
    '-l --files-with-matches --files-without-match': { summarises: true, prints: 'names' },
    '-c -q --count --count-matches --quiet': { summarises: true, prints: 'word' },
    '--files': { operands: 'list*', prints: 'names' },
  },
};

const jq: CommandDescription = {
  operands: 'filter read*',
  options: { '--arg --argjson --indent -o': 'text', '-f --from-file': 'read' },
  when: {
    '-i --inplace --in-place': { inPlace: true },
    '^env ^env[!a-zA-Z_]* ^*[!.a-zA-Z_"$]env ^*[!.a-zA-Z_"$]env[!a-zA-Z_:]* *$ENV*': { tags: ['env_dump'] },
    '*load(* *load_*(*': { unknown: 'its filter reads other files' },
  },
};

/** Commands that read files and print. */
export const textCommands = (): CommandTable => ({
  'cat gcat': { operands: 'read*', prints: 'input' },
  tee: { operands: 'write*', prints: 'input', when: { '-a --append': { operands: 'edit*' } } },
  sponge: { operands: 'write', prints: 'input' },
  'head tail ghead gtail': {
    operands: 'read*',
    prints: 'lines',
    options: { '-n -c -s --lines --bytes --pid': 'text' },
  },
  less: { operands: 'read*', prints: 'lines', options: { '-o -O --log-file': 'write' } },
  'tac more most bat batcat pv': { operands: 'read*', prints: 'lines' },
  'sort gsort shuf': {
    operands: 'read*',
    prints: 'lines',
    options: {
      '-o --output': 'write',
      '-k -t -S -T --key': 'text',
      '--compress-program': 'shell',
      '--files0-from': 'read',
    },
  },
  'uniq guniq': { operands: 'read write', prints: 'lines', options: { '-f -s -w': 'text' } },
  'cut gcut paste': { operands: 'read*', options: { '-d -f -c -b --delimiter --fields': 'text' } },
  join: { operands: 'read*', options: { '-t -o -e -j -a -v': 'text' } },
  column: { operands: 'read*', options: { '-o -s': 'text' } },
  'bc dc xmllint': 'input*',
  'comm cmp rev nl fold fmt pr expand unexpand tsort od hexdump hd strings look col colrm zcat gzcat bzcat xzcat zless zmore':
    'read*',
  'zdiff sdiff diff3 nm objdump readelf otool size ldd c++filt diffstat ispell aspell rpm2cpio pdfinfo identify groff nroff ccze antiword json_pp json2yaml csvcut csvstat html2text catdoc odt2txt nkf wdiff xxhsum ndisasm pygmentize highlight glow xsv csvlook':
    'read*',
  'zcmp bzdiff xzdiff bzless xzless lzcat zstdcat lz4cat ptx ul colcrt tbl eqn troff mandoc spell diction style':
    'read*',
  'csvjson csvsort csvgrep hxselect xml2 html2markdown markdown cmark dwdiff icdiff difft pdffonts dcraw fastqc':
    'read*',
  'bzcmp xzcmp lzcmp lzdiff bzmore xzmore lzless lzmore zstdless funzip tarcat neqn pic soelim preconv pod2text pod2man podchecker addr2line hexyl dircolors':
    'read*',
  'base64 base32 basenc iconv': {
    operands: 'read*',
    options: { '-o --output': 'write', '-w -f -t': 'text' },
  },
  'xxd uuencode pdftotext': { operands: 'read write', options: { '-l -s -c -g': 'text' } },
  'diff colordiff delta': {
    operands: 'read*',
    recursive: true,
    options: { '-x --exclude': 'exclude', '-I -U -W': 'text', '--from-file --to-file': 'read' },
    when: { '-q --brief': { summarises: true } },
  },
  'wc gwc b3sum cksum sum md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum crc32 md5deep sha256deep rhash sloccount scc file cloc tokei':
    {
      operands: 'digest*',
      prints: 'word',
      // `file` repeats each line of a list that names no file.
      options: { '-f --files-from': 'read' },
    },
  'grep egrep fgrep ggrep zgrep zegrep zfgrep bzgrep bzegrep bzfgrep xzgrep xzegrep xzfgrep lzgrep zstdgrep pcregrep zipgrep agrep pdfgrep lzegrep lzfgrep':
    grep,
  rgrep: { ...grep, recursive: true, default: '.' },
  'rg ag': ripgrep,
  'ack ack-grep': { ...ripgrep, skipsHidden: false },
  'sed gsed': {
    operands: 'sed read*',
    options: { '-e --expression': 'sed', '-f --file': 'sed-file', '-l': 'text' },
    attached: '-i',
    when: {
      '-e --expression -f --file': { operands: 'read*' },
      '-i --in-place': { inPlace: true },
    },
  },
  'awk gawk mawk nawk': {
    operands: 'awk read*',
    // A program that is only a condition picks lines.
    prints: 'lines',
    options: {
      '-F -v --field-separator --assign -i': 'text',
      '-e --source': 'awk',
      '-f --file -E --exec': 'awk-file',
    },
    when: {
      '*[{(=$]*': { prints: undefined },
      '-e --source -f --file -E --exec': { operands: 'read*', prints: undefined },
      '-l --load': { unknown: 'it loads other code' },
      '-i': { inPlace: true },
    },
  },
  'jq gojq tomlq xq': jq,
  // It takes a lone operand for a file, if there is one of that name.
  yq: { ...jq, alone: { operands: 'input' } },
  'split csplit': {
    operands: 'read create',
    options: { '-l -b -n -a -C -t --lines --bytes': 'text', '--filter': 'shell' },
  },
  sd: { operands: 'search filter read*', inPlace: true },
  'dos2unix unix2dos fromdos recode': 'edit*',
  'tr gtr': { prints: 'translated' },
  'expr gcalctool datamash units fortune toilet boxes lolcat ts pwgen mkpasswd yes cal ncal factor numfmt figlet banner cowsay getopt':
    'text*',
  'seq gseq jot uuidgen uuid mcookie': { prints: 'word' },
});
