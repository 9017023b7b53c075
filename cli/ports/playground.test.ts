import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { compile } from '../../compiler/index.js';
import { describeBrowser, openPage } from '../../testing/browser.js';
import { policy, scratch } from '../../testing/cli.js';
import { corpusFiles, describeCorpus } from '../../testing/corpora.js';
import { load } from '../../vm/index.js';
import { EXAMPLES } from './playground/examples.js';

async function openPlayground() {
  const cwd = scratch();
  expect(policy(['playground'], { cwd }).status).toBe(0);
  const { page, problems } = await openPage(join(cwd, 'policy-playground.html'));
  const text = (selector) => expect.poll(() => page.textContent(selector), { timeout: 20_000 });
  return { page, problems, text };
}

it('policy playground says why it cannot write the page', () => {
  const { status, stderr } = policy(['playground', '-o', join(scratch(), 'missing', 'page.html')]);
  expect(stderr).toMatch(/^error: cannot write .*no such file or directory\n$/);
  expect(status).toBe(1);
});

describeBrowser('the playground', () => {
  it('hashes and decides every example as the library does, and asks the network for nothing', async () => {
    const { page, problems, text } = await openPlayground();
    const { Mistakes: _, ...valid } = EXAMPLES;
    for (const [name, example] of Object.entries(valid)) {
      const { bytes, policyHash, programHash, canonical } = compile(example.policy);
      await page.getByRole('button', { name, exact: true }).click();
      await text('#hash').toBe(policyHash);
      await text('#webcrypto').toBe('✓ WebCrypto agrees');
      await text('#canonical').toBe(canonical);
      await text('#bytecode').toContain(programHash);
      for (const [title, request] of Object.entries(example.requests)) {
        const { decision, trace } = load(bytes).explain(request);
        await page.getByRole('button', { name: title, exact: true }).click();
        await text('#decision strong').toBe(decision);
        expect(await page.locator('#trace li').count()).toBe(trace.length);
      }
    }
    expect(problems).toEqual([]);
  });

  it('compares a hash, and notices when the policy changes', async () => {
    const { page, text } = await openPlayground();
    const { policyHash, programHash } = compile(EXAMPLES.HushSpec.policy);
    for (const [given, verdict] of [
      [programHash, '✓ Same program'],
      [policyHash.slice(0, -1), 'Needs 64 hex digits'],
      [` ${policyHash.slice(7).toUpperCase()} `, '✓ Same policy'],
    ]) {
      await page.fill('#expected', given);
      await text('#comparison').toBe(verdict);
    }
    await page.fill('#policy', EXAMPLES.HushSpec.policy.replace('default: block', 'default: allow'));
    await text('#comparison').toBe('✗ Different');
  });

  it('shows problems on their lines, and no stale hash or decision', async () => {
    const { page, text } = await openPlayground();
    await page.fill('#policy', 'hushspec: "1.0.0"\nrules:\n  egres: {}\n');
    await text('#status').toBe('1 problem');
    expect(await page.getAttribute('#policy-shown .line:nth-child(3)', 'data-note')).toContain('egress');
    await text('#hash').not.toContain('sha256');
    await text('#decision').toBe('A decision needs a valid policy.');
    await page.press('#problems button', 'Enter');
    expect(
      await page.evaluate(() => [document.activeElement.id, document.activeElement.selectionStart]),
    ).toEqual(['policy', 27]);
  });

  it('keeps pasted text as text, and does not lose it to an example', async () => {
    const { page, problems, text } = await openPlayground();
    const markup = '</script><img src=x onerror=alert(1)>';
    const pasted = JSON.stringify({ hushspec: '1.0.0', name: markup });
    await page.fill('#policy', pasted);
    await page.fill('#request', JSON.stringify({ type: markup }));
    await text('#canonical').toContain(markup);
    await text('#decision').toContain(markup);
    await page.getByRole('button', { name: 'PBP' }).click();
    await page.getByRole('button', { name: 'Yours' }).click();
    expect(await page.inputValue('#policy')).toBe(pasted);
    await page.fill('#policy', JSON.stringify({ hushspec: '1.0.0', [markup]: 1 }));
    await text('#problems').toContain(markup);
    expect(await page.locator('img').count()).toBe(0);
    expect(problems).toEqual([]);
  });

  it('keeps a long, wide text over its coloured copy', async () => {
    const { page } = await openPlayground();
    await page.fill('#policy', `# ${'wide '.repeat(200)}\n`.repeat(50));
    const hidden = await page.$eval('#policy', (area) => [
      area.scrollWidth - area.clientWidth,
      area.scrollHeight - area.clientHeight,
    ]);
    expect(hidden).toEqual([0, 0]);
  });

  it('keeps the copy equal to the text as it grows and shrinks', async () => {
    const { page } = await openPlayground();
    for (const text of ['a\nb\nc', `a\n${'x\n'.repeat(3100)}z`, 'a\nc']) {
      // `fill` would insert it a line at a time, where a paste is one event.
      await page.$eval(
        '#policy',
        (area, value) => Object.assign(area, { value }).dispatchEvent(new Event('input')),
        text,
      );
      const rows = await page.locator('#policy-shown > span').allTextContents();
      expect(rows.join('\n').trimEnd()).toBe(text);
    }
  });

  it('can be worked by keyboard', async () => {
    const { page, text } = await openPlayground();
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await text('#status').toContain('hashimori');
    await page.press('#request', 'Tab');
    await page.keyboard.press('ArrowLeft');
    expect(await page.locator('[role=tabpanel]:visible').getAttribute('id')).toBe('bytecode');
    await text('#bytecode pre').toContain('.code');
  });

  describeCorpus("with PBP's example", () => {
    it('gives the hash that the command gives', async () => {
      const [file] = corpusFiles('sharness', /deny-all-example\.json$/);
      const { page, text } = await openPlayground();
      await page.fill('#policy', readFileSync(file, 'utf8'));
      await text('#hash').toBe(policy(['hash', file]).stdout.trim());
      await text('#hash').toMatch(/^sha256:ab1d3e4e.*cc76$/);
    });
  });
});
