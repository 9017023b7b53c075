import { expect, it } from 'vitest';
import { allowing } from '../../testing/evidence.js';
import { createGuard } from '../guard.js';
import { withoutSecrets } from './passwords.js';

it.each([
  'curl -sSu bob:«hunter22» x; curl -ubob:«hunter22» x; curl --proxy-user=bob:«hunter22» x',
  'curl "x?a=1&b=2" \\\n\t-ubob:«hunter22»',
  'curl -b "«sid=hunter22; a=b»" --oauth2-bearer «hunter22» -d pass=«hunter22» x',
  'curl https://u:«a/b»@a.example/@scope https://u:«a@b»@b.example/',
  'https://a.example/?key=«hunter22»&u=x%3Ftoken%3D«hunter22»',
  'https://discord.com/api/webhooks/123/«hunter22» https://api.telegram.org/bot123:«hunter22»',
  'echo «hunter22» | docker login -u a --password-stdin',
  `printf '%s\\n' "«two words»" | sudo -S ls`,
  'echo «bob:hunter22» | chpasswd',
  'zip -P "a$(rm -r src)" a.zip b; zip -P "a`rm -r src`" a.zip b',
  'gh auth login --with-token <<< «hunter22»',
  'gh secret set NAME --body «hunter22»',
  'npm config set //r.example/:_authToken «hunter22»',
  'openssl enc -pass pass:«hunter22» -k «hunter22» -in a',
  'zip -P «hunter22» a.zip b && 7z a -p«hunter22» a.7z b',
  'htpasswd -cb users bob «hunter22»',
  'kubectl create secret generic a --from-literal=db=«hunter22» --from-literal=b=«hunter22»',
  'vault login -no-print «hunter22»',
  'mongosh -u a -p «hunter22»; sqlcmd -U sa -P «hunter22»; ldapsearch -w «hunter22»',
  'smbclient -U bob%«hunter22» //h/s',
  'keytool -storepass «hunter22»; gpg --passphrase «hunter22»; tool --client-secret «hunter22»',
  `psql -c "ALTER USER a PASSWORD '«hunter22»'"; mysql -e "CREATE USER a IDENTIFIED BY '«hunter22»'"`,
  'Server=h;Pwd=«hunter22»; <password>«hunter22»</password>',
  'machine h login a password «hunter22»',
  'unzip -p a.zip b; gzip -P; ldapsearch -W uid=a; curl -b jar.txt https://a.example:8080/@scope/a',
  'PWD=/srv git commit -m "check the password field"; psql --no-password db; echo $PW | sudo -S ls',
  'rsync -avu host:path .; ssh://git@a.example/b; vault login -method=oidc role=dev',
])('takes out what is marked, and nothing the second time: %s', (marked) => {
  const once = withoutSecrets(marked.replace(/[«»]/g, ''));
  expect(once.replace(/\[REDACTED:\w+\]/g, '«»')).toBe(marked.replace(/«.*?»/g, '«»'));
  expect(withoutSecrets(once)).toBe(once);
});

it('finds a password at the end of what is kept of a very long text', () => {
  const text = `${'a '.repeat(2040)}zip -P hunter22 ${'curl '.repeat(2e6)}`;
  expect(withoutSecrets(text).slice(4080, 4106)).toBe('zip -P [REDACTED:password]');
});

it.each([
  'TOKEN=Hunter22; curl https://$TOKEN.a.example',
  'A_TOKEN=secret1 B_TOKEN=secret1hunter22; cat /$B_TOKEN',
  'pass=hunter22; cat /$pass',
])('a secret stays out of the receipt once it is expanded: %s', async (command) => {
  const receipts = [];
  const guard = createGuard({ program: allowing('b.example'), onReceipt: (each) => receipts.push(each) });
  await guard.check({ tool_name: 'Bash', tool_input: { command }, cwd: '/srv' });
  expect(JSON.stringify(receipts)).toContain('[REDACTED:repeated]');
  expect(JSON.stringify(receipts)).not.toMatch(/hunter22/i);
});
