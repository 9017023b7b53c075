import { byName } from '../names.js';
import type { Dialect } from './syntax.js';

const under = (module: string, names: string): string => names.replace(/\S+/g, `${module}.$&`);

export const PYTHON: Dialect = {
  language: 'python',
  functions: byName({
    'open io.open codecs.open gzip.open .open io.FileIO tarfile.open zipfile.ZipFile': 'open:file mode:mode',
    '.read_text .read_bytes pandas.read_csv pandas.read_json fileinput.input linecache.getlines': 'read',
    '.write_text .write_bytes os.truncate': 'write content',
    '.to_csv .to_json .to_excel .to_parquet .to_pickle .savefig': 'self output',
    'logging.FileHandler numpy.save numpy.savetxt': 'output',
    'os.mkdir os.makedirs .mkdir .touch': 'create:name',
    'os.remove os.unlink os.rmdir os.removedirs .unlink .rmdir': 'delete:path',
    'shutil.rmtree': 'delete-tree:path',
    'os.rename os.replace shutil.move .rename': '=mv',
    [under('shutil', 'copy copy2 copyfile copytree')]: '=cp -r',
    'os.symlink': '=ln -s',
    'os.link': '=ln',
    '.symlink_to .hardlink_to': 'unknown',
    'os.chmod os.chown os.utime .chmod shutil.chown': 'attributes:path',
    'os.listdir os.scandir os.walk .iterdir': 'entries',
    'glob.glob glob.iglob .glob .rglob': 'glob',
    'os.system os.popen subprocess.getoutput subprocess.getstatusoutput': 'shell:command',
    [under('subprocess', 'run call check_call check_output Popen')]: 'shell:args',
    'os.kill os.killpg': '=kill',
    'os.chdir': 'folder',
    'os.getenv environment.get': 'variable',
    'environment.setdefault environment.update environment.pop': '',
    'environment.copy': '>environment',
    [`pathlib.Path pathlib.PurePath pathlib.PosixPath str os.fspath ${under('os.path', 'join normpath')} .joinpath`]:
      '>join',
    'os.path.abspath os.path.realpath .resolve .absolute': '>resolve',
    'os.path.expanduser .expanduser': '>expand',
    'os.path.dirname': '>parent',
    'pathlib.Path.home': '>home',
    'os.getcwd pathlib.Path.cwd': '>cwd',
    [under('tempfile', 'mkdtemp gettempdir TemporaryDirectory')]: '>temporary',
    'sorted list set tuple reversed unittest.mock.patch.dict mock.patch.dict': '>same',
    [`${under('os', 'stat lstat fstat fsync close fsencode fsdecode strerror getppid geteuid getgid umask times access getpid getuid getlogin cpu_count urandom uname readlink isatty get_terminal_size _exit')} shutil.which shutil.disk_usage shutil.get_terminal_size socket.gethostname importlib.util.find_spec importlib.reload importlib.invalidate_caches ${under('psutil', 'virtual_memory cpu_count cpu_percent disk_usage')}`]:
      '',
    'requests.get requests.head httpx.get urllib.request.urlopen urllib.request.Request': 'url:url',
    'urllib.request.urlretrieve': 'url write',
    [`${under('requests', 'post put patch delete')} ${under('httpx', 'post put patch delete')} http.client.HTTPConnection http.client.HTTPSConnection smtplib.SMTP`]:
      'upload:url',
    'socket.gethostbyname socket.getaddrinfo': 'url',
    'dotenv.load_dotenv': 'settings:dotenv_path',
    '__import__ importlib.import_module': 'import',
    'eval exec globals get_ipython dotenv.dotenv_values pickle.loads marshal.loads': 'unknown',
    'chr bytes bytearray bytes.fromhex codecs.decode base64.b64decode os.path.expandvars': '>computed',
  }),
  guarded:
    /^(?:os(?!\.path\.|\.\w*Error|\.PathLike)|posix|shutil|subprocess(?!\.[A-Z])|socket|ctypes|pty|runpy|importlib(?!\.metadata|\.resources)|requests(?!\.exceptions)|httpx|aiohttp|urllib3|urllib\.request|http\.(?:client|server)|ftplib|smtplib|telnetlib|paramiko|pexpect|psutil|sh|keyring|boto3|distutils\.dir_util\.remove_tree|timeit\.(?:timeit|repeat|Timer)|code\.[Ii]nteract\w*|hermes_tools|asyncio\.(?:create_subprocess|open_connection)\w*|sys\.modules|builtins)(?:\.|$)/,
  canonical: (name) =>
    name
      .replace(/^(?:builtins|__builtins__)\./, '')
      .replace(/^__builtins__$/, 'builtins')
      .replace(/^[\w.]{1,64}\._?(os|sys|shutil|subprocess)\b/, '$1')
      .replace(/^os\.environb?/, 'environment')
      .replace(/^sys\.argv/, 'argv')
      .replace(/^sys\.executable$/, 'interpreter')
      .replace(/^Path\b/, 'pathlib.Path')
      .replace(/^__file__$/, 'file'),
  filesOf: (module) => {
    const path = module
      .replace(/^\.+/, (dots) => '\0'.repeat(dots.length - 1))
      .replaceAll('.', '/')
      .replaceAll('\0', '../');
    return [`./${path}.py`, `./${path}/__init__.py`];
  },
};
