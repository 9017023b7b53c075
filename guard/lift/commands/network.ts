import type { CommandDescription, CommandTable } from './description.js';

const SSH_OPTIONS = {
  '-o': 'setting',
  '-J': 'host',
  '-i -p -P -l -F -L -R -D -S -O -b -c -m -w -E': 'text',
} as const;
const CONFIGURED = { unknown: 'its real arguments are in a file' };

const curl: CommandDescription = {
  operands: 'url*',
  options: {
    '--url -x --proxy --preproxy --socks5 --socks5-hostname --doh-url': 'url',
    '-o --output -c --cookie-jar -D --dump-header --trace --trace-ascii --stderr --libcurl --etag-save --hsts --alt-svc':
      'write',
    '--netrc-file -K --config': 'read',
    '--output-dir': 'unpack',
    '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string --url-query --variable':
      'body',
    '-T --upload-file': 'send',
    '-H --header -A --user-agent -e --referer -u --user -b --cookie -w --write-out --oauth2-bearer': 'header',
    '-X --request': 'method',
    '-m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --limit-rate':
      'text',
    '-r --range -C -E --cert --key --cacert --proto --resolve --connect-to --unix-socket': 'text',
  },
  when: {
    '-O --remote-name --remote-name-all': { saves: true },
    '-K --config': CONFIGURED,
    '--resolve --connect-to --unix-socket': { unknown: 'it connects elsewhere than its URL says' },
  },
};

const wget: CommandDescription = {
  operands: 'url*',
  saves: true,
  options: {
    '-O --output-document -o --output-file -a --append-output': 'write',
    '-P --directory-prefix': 'folder',
    '--post-data --body-data': 'body',
    '--post-file --body-file': 'send',
    '--header -U --user-agent --user --password': 'header',
    '--method': 'method',
    '-i --input-file --config': 'input',
    '-t -T -w -l -A -R -e --tries --timeout --execute': 'text',
  },
  when: {
    '-O --output-document --spider': { saves: false },
    '-i --input-file -e --execute --config': CONFIGURED,
  },
};

const copying: CommandDescription = { operands: 'source* destination', uploads: true };

/** Commands that talk to other machines. */
export const networkCommands = (): CommandTable => ({
  curl,
  wget,
  'http https xh': {
    operands: 'url body*',
    options: { '-o --output': 'write', '-a --auth': 'header' },
    when: { 'GET HEAD POST PUT PATCH DELETE': { operands: 'method url body*' } },
  },
  'lynx w3m links elinks aria2c': 'url*',
  'dig nslookup host drill whois': {
    operands: 'host*',
    options: { '-x -q': 'host', '-t -p -c': 'text', '-f': 'send' },
    tags: ['dns_tool'],
  },
  'ping traceroute tracepath mtr': {
    operands: 'host*',
    options: { '-c -i -w -W -t -s -I -m': 'text', '-p': 'body' },
  },
  'nc ncat netcat telnet ftp sftp tftp': {
    operands: 'host',
    uploads: true,
    options: { '-w -p -q -s -i -P': 'text', '-e -c --exec --sh-exec': 'shell' },
    when: {
      '-z': { uploads: false },
      '-l --listen': { operands: 'text*', unknown: 'it lets others connect' },
      '-e -c --exec --sh-exec': { tags: ['remote_shell'] },
    },
  },
  socat: {
    unknown: 'it can join any file, program and socket',
    when: { '[Ee][Xx][Ee][Cc]:* [Ss][Yy][Ss][Tt][Ee][Mm]:*': { tags: ['remote_shell'] } },
  },
  'ssh mosh autossh ssh-copy-id': {
    operands: 'host argument',
    uploads: true,
    options: SSH_OPTIONS,
    when: { '^localhost ^*@localhost ^127.* ^*@127.*': { operands: 'host line', language: 'shell' } },
  },
  sshpass: { operands: 'command', options: { '-p': 'text', '-f': 'read' } },
  scp: { ...copying, options: { ...SSH_OPTIONS, '-S': 'shell' }, when: { '-r': { recursive: true } } },
  rsync: {
    ...copying,
    options: {
      '--exclude': 'exclude',
      '--files-from --exclude-from --include-from': 'read',
      '--log-file': 'write',
      '-e --rsh': 'shell',
      '--include -f --filter --rsync-path --chmod --port': 'text',
    },
    when: {
      '-a -r --archive --recursive': { recursive: true },
      '--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded': {
        transfer: 'mirror',
      },
      // These can take back an exclusion.
      '--include --include-from -f --filter': { options: { '--exclude': 'text' } },
      '--remove-source-files': { transfer: 'move' },
      '-n --dry-run --list-only': { operands: 'list*' },
    },
  },
  'mail mailx sendmail mutt': {
    operands: 'host*',
    uploads: true,
    options: { '-s': 'header', '-a -A': 'send' },
  },
  'ssh-keygen': {
    options: { '-f': 'write' },
    implied: { write: '~/.ssh/id_ed25519' },
    when: { '-l -F -y': { options: { '-f': 'digest' }, implied: {} } },
  },
  'ssh-add': { unknown: 'it changes which keys are in use', when: { '-l -L': { unknown: undefined } } },
  gpg: {
    operands: 'read*',
    unknown: 'it may use or change private keys',
    options: { '-o --output': 'write' },
    when: {
      '-k -K --list-keys --list-secret-keys --fingerprint --verify': {
        operands: 'digest*',
        unknown: undefined,
      },
    },
  },
  'ssh-keyscan': { operands: 'host*', options: { '-t -p': 'text' } },
  openssl: {
    subcommands: {
      s_client: { uploads: true, options: { '-connect': 'host' } },
      'rand version': { options: { '-out': 'write' } },
      '*': { operands: 'input*', options: { '-in': 'read', '-out -keyout': 'write' } },
    },
  },
});
