import type { Command } from 'commander';
import { topKeys } from '../../compiler/documents/document.js';
import { parseSyntax } from '../../compiler/documents/syntax.js';
import { fileSource, filesBelow, isFolder } from '../../compiler/files.js';
import { jsonEquals } from '../../vm/json.js';
import { examples, repeated } from '../command.js';
import { type OpenPolicy, openPolicy } from '../open-policy.js';
import { fail, paint, printable } from '../terminal.js';
import { readHushSpecSuite } from './suites/hushspec.js';
import { readPackSuite } from './suites/packs.js';
import { Reach } from './suites/reach.js';
import type { Case, Suite } from './suites/suite.js';

export default function define(command: Command): void {
  command
    .argument('<suite...>', 'suite files, or folders of *.test.yaml')
    .option('-p, --policy <policy>', "the policy to test, in place of the suite's own (repeatable)", repeated)
    .addHelpText('after', examples('policy test policy.test.yaml', 'policy test tests -p policy.pvm'))
    .action(async (names: string[], options: { policy?: string[] }) => {
      const given = options.policy && (await openPolicy(options.policy));
      const reach = new Reach();
      const results = names.flatMap(suiteFiles).flatMap((file) => runSuite(file, given, reach));
      const unreached = reach.unreached();
      if (unreached.length > 0) console.log(paint('yellow', 'No test reaches:'));
      for (const rule of unreached) console.log(`  ${printable(rule)}`);
      const failed = results.filter((passed) => !passed).length;
      console.log(`${results.length - failed} passed, ${failed} failed`);
      if (failed > 0) process.exitCode = 1;
    });
}

function suiteFiles(name: string): string[] {
  const files = isFolder(name) ? filesBelow(name, /\.test\.ya?ml$/i) : [name];
  if (files.length === 0) throw new Error(`there is no *.test.yaml file in ${name}`);
  return files;
}

function readSuite(file: string): Suite {
  const syntax = parseSyntax(fileSource(file));
  const isHushSpec = topKeys(syntax).some((key) => key === 'hushspec_test' || key === 'cases');
  return isHushSpec ? readHushSpecSuite(syntax) : readPackSuite(syntax);
}

/** Whether each case passed. A suite that cannot be run counts as one failure. */
function runSuite(file: string, given: OpenPolicy | undefined, reach: Reach): boolean[] {
  try {
    const suite = readSuite(file);
    const policy = given ?? suite.ownPolicy();
    if (!policy) throw new Error(`${file} names no policy: give one with -p`);
    console.log(paint('bold', printable(file)));
    const watched = reach.watch(policy);
    return suite.cases.map((each) => runCase(each, watched));
  } catch (error) {
    fail(error);
    return [false];
  }
}

function runCase({ name, expected, run }: Case, policy: OpenPolicy): boolean {
  const actual = run(policy);
  const wrong = Object.keys(expected).filter((key) => !jsonEquals(expected[key], actual[key]));
  console.log(`  ${wrong.length > 0 ? paint('red', 'FAIL') : paint('green', 'pass')}  ${printable(name)}`);
  for (const key of wrong) {
    console.log(
      printable(
        `        ${key}: expected ${JSON.stringify(expected[key])}, got ${JSON.stringify(actual[key]) ?? 'none'}`,
      ),
    );
  }
  return wrong.length === 0;
}
