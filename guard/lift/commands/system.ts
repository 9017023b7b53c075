import type { CommandDescription, CommandTable } from './description.js';

const CHANGES: CommandDescription = { tags: ['system_change'] };
const CONTROLS_GUARD: CommandDescription = { tags: ['guard_control'] };
const changesWithOperands: CommandDescription = { when: { '?*': CHANGES } };
const readsWith = (subcommands: string): CommandDescription => ({
  subcommands: { [subcommands]: 'text*', '*': CHANGES },
});

const policy: CommandDescription = {
  subcommands: {
    'approve panic install uninstall restore hook serve mcp': CONTROLS_GUARD,
    session: { subcommands: { 'show list': 'text*', '*': CONTROLS_GUARD } },
    run: { operands: 'command', options: { '-p --policy --expect': 'text' } },
    '*': { operands: 'input*', options: { '-o --out --output': 'write', '-c --command': 'text' } },
  },
};

/** Commands about the machine, its processes and the shell itself. */
export const systemCommands = (): CommandTable => ({
  'true false : test [ exit sleep': { operands: 'text*', prints: 'nothing' },
  'wait usleep fg bg disown let umask ulimit times dirs logout': 'text*',
  'help info apropos whatis clear reset tput stty tty unalias caller locale getconf deactivate': 'text*',
  man: { operands: 'input*', options: { '-P --pager': 'shell' } },
  bind: { when: { '-x': { unknown: 'it sets a command to run later' } } },
  'compgen complete': { options: { '-C': 'shell' }, when: { '*$(* *`*': { unknown: 'it runs a command' } } },
  ps: {
    options: { '-o -O -p -u -U -C -g -G -t --sort --pid --ppid --user --format': 'text' },
    when: { '^e ^ew* ^*[auxw]e ^*[auxw]ew* -E': { tags: ['env_dump'] } },
  },
  'pstree top htop pgrep pidof lsof free uptime vmstat iostat mpstat df w who users last finger groups ipcs dmesg':
    'text*',
  'lscpu lsblk lsusb lspci lsmod lshw lsdev lsscsi hwinfo inxi neofetch numastat pidstat ioreg vm_stat prstat ptree pinky lastb quota lpstat lpq atq compaudit dmidecode blkid findmnt mountpoint netstat ss nvidia-smi sw_vers lsb_release journalctl':
    'text*',
  'system_profiler pbpaste say notify-send logger apt-cache dpkg-query acpi sensors lastlog lslocks lsns pmap pwdx sar tload':
    'text*',
  'lsfd lsipc lsirq lslogins lsmem slabtop prtstat pidwait nstat runlevel findfs getcap getpcaps fincore isosize ischroot':
    'text*',
  'manpath infocmp toe tabs tset zdump gettext ngettext fc-list fc-match xdg-user-dir xdpyinfo xwininfo xlsclients jps jstat':
    'text*',
  'duf procs btop tzselect py3versions ipcalc lnstat xvinfo xlsfonts xlsatoms fc-query fc-scan': 'text*',
  'xcode-select': {
    ...CHANGES,
    when: { '-p --print-path -v': { tags: [] }, '-s -r --switch --reset --install': CHANGES },
  },
  'whoami logname hostid dnsdomainname id uname arch nproc jobs': { prints: 'word' },
  'which type whereis': { prints: 'program' },
  hash: { when: { '-p': { unknown: 'it redefines a command' } } },
  history: {
    when: {
      '-r -n': { operands: 'read', implied: { read: '~/.bash_history' } },
      '-w -a': { operands: 'edit', implied: { edit: '~/.bash_history' } },
    },
  },
  printenv: { operands: 'variable*', tags: ['env_dump'], when: { '?*': { tags: [] } } },
  getent: {
    when: { 'shadow gshadow': { tags: ['prints_secret'] }, 'hosts ahosts*': { operands: 'text host*' } },
  },
  'date gdate': {
    prints: 'format',
    options: { '-d --date -r': 'text', '-f --file': 'read' },
    when: { '-s --set': CHANGES },
  },
  hostname: { prints: 'word', ...changesWithOperands },
  'mount swapon': { options: { '-t': 'text' }, when: { '?* -a -L -U': CHANGES } },
  ifconfig: { alone: {}, when: { 'up down add del netmask mtu hw promisc *.*.*.*': CHANGES } },
  'ip route arp': { when: { 'add del delete set flush change replace exec -d -s': CHANGES } },
  sysctl: { when: { '-w -p --write --load *=*': CHANGES } },
  kill: {
    operands: 'process*',
    options: { '-s -n': 'text' },
    when: { '-1': { implied: { process: '1' }, operands: 'text*' }, '-0 -l': { operands: 'text*' } },
  },
  'pkill killall killall5 skill': { tags: ['process_kill'] },
  fuser: { when: { '-k --kill': { tags: ['process_kill'] } } },
  crontab: {
    options: { '-u': 'text' },
    implied: { write: '/var/spool/cron/crontabs' },
    when: { '-l': { implied: {} } },
  },
  'at batch systemd-run': { tags: ['persistence', 'system_change'] },
  'systemctl launchctl': readsWith(
    'status show cat list print list-units list-unit-files list-timers is-active is-enabled is-failed',
  ),
  service: { ...CHANGES, when: { 'status --status-all': { tags: [] } } },
  'defaults diskutil': readsWith('read list info'),
  'shutdown reboot halt poweroff init telinit umount swapoff modprobe insmod rmmod losetup ldconfig renice setenforce':
    CHANGES,
  'useradd userdel usermod adduser deluser groupadd groupdel passwd chpasswd chsh visudo setcap update-alternatives':
    CHANGES,
  'groupmod addgroup delgroup chage chfn gpasswd fsck e2fsck resize2fs tune2fs fstrim blockdev mknod add-apt-repository':
    CHANGES,
  'iptables ip6tables nft ufw firewall-cmd pfctl nmcli timedatectl hostnamectl csrutil spctl': CHANGES,
  'fdisk sfdisk parted': { ...CHANGES, when: { '-l --list': { tags: [] } } },
  'mkfs mke2fs mkswap mkfs.ext mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs wipefs blkdiscard sgdisk': {
    operands: 'write*',
    options: { '-t -L': 'text' },
    ...CHANGES,
  },
  security: {
    subcommands: {
      'find-generic-password find-internet-password dump-keychain export': { tags: ['prints_secret'] },
    },
  },
  'lpr lp': 'send*',
  'xhost xset xrandr': changesWithOperands,
  'open xdg-open code': {
    operands: 'input*',
    when: {
      'http://* https://*': { operands: 'url*' },
      '-a -b --args --install-extension *.app *.command *.desktop *.sh': {
        unknown: 'it starts another program',
      },
    },
  },
  'pbcopy xclip xsel wl-copy': 'input*',
  'policy policyvm policy.cjs': policy,
});
