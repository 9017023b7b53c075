import { Unreadable } from '../../vm/errors.js';
import { isObject, type Json, type JsonObject } from '../../vm/json.js';
import { Kind } from '../../vm/request.js';
import { type Atom, Atoms, type Place } from './atoms.js';
import { Budget, Undecided } from './budget.js';
import { Diagrams } from './logic/diagrams.js';
import { ALWAYS, type Formula, isNegated, NEVER, nodeOf, not } from './logic/formulas.js';
import { type Preference, Solver } from './logic/solver.js';
import { groupBy, memo } from './memo.js';
import { type Solution, solveField } from './values/fields.js';
import { Languages } from './values/languages.js';
import { type Literal, satisfies } from './values/literal.js';
import { Strings } from './values/strings.js';

const DEFAULT_STEPS = 60_000_000;

/** How many cases that can be neither built nor refuted are passed over in search of one that can be built. */
const MAX_DOUBTS = 200;

interface Claim extends Literal {
  readonly formula: Formula;
}

type Confirmation = (request: JsonObject) => boolean;
type Likeness = (request: JsonObject) => Formula;
export type Values = Map<Place, Json | undefined>;

const formulasOf = (claims: readonly Literal[]): Formula[] =>
  (claims as Claim[]).map(({ formula }) => formula);

/** Answers the one question that every other comes down to: is there a request of which this is true? */
export class Prover {
  readonly budget: Budget;
  readonly languages: Languages;
  readonly atoms: Atoms;
  readonly diagrams: Diagrams;
  private readonly strings: Strings;
  private readonly solutions = new Map<string, Solution>();
  /** Sets of atoms and negated atoms that no request satisfies, by the newest atom in each. */
  private readonly lemmas = new Map<number, Formula[][]>();

  constructor(steps = DEFAULT_STEPS) {
    this.budget = new Budget(steps);
    this.languages = new Languages(this.budget);
    this.atoms = new Atoms(this.languages);
    this.diagrams = new Diagrams(this.atoms.formulas, this.budget);
    this.strings = new Strings(this.languages, this.budget);
  }

  /**
   * A request that satisfies `goal` and that `confirms` accepts, or `undefined` if it is proved that none
   * satisfies it. Otherwise throws `Undecided`.
   */
  find(goal: Formula, confirms: Confirmation = () => true): JsonObject | undefined {
    const [request] = this.findEach(goal, confirms, () => ALWAYS);
    return request;
  }

  /**
   * As `find`, for a request that nobody will read. Making one plain is most of the work, and is spared.
   * The search starts from `guesses`, and leaves the request's values there for the next.
   */
  findRough(goal: Formula, guesses: Values = new Map()): JsonObject | undefined {
    const build = (fields: Claim[][]): JsonObject => {
      const values = this.valuesOf(fields);
      for (const [place, value] of values) if (value !== undefined) guesses.set(place, value);
      return requestOf(values);
    };
    const [request] = this.search(goal, build, () => ALWAYS, guesses);
    return request;
  }

  isPossible(goal: Formula): boolean {
    return this.findRough(goal) !== undefined;
  }

  /** As `find`, again and again. After each request, those of which `alike` is true are no longer wanted. */
  findEach(goal: Formula, confirms: Confirmation, alike: Likeness): Generator<JsonObject> {
    return this.search(goal, (fields, wanted) => this.plainest(fields, wanted, confirms), alike);
  }

  private *search(
    first: Formula,
    build: (fields: Claim[][], goal: Formula) => JsonObject | undefined,
    alike: Likeness,
    guesses?: Values,
  ): Generator<JsonObject> {
    const solver = new Solver(this.atoms.formulas, this.budget);
    let goal = first;
    solver.require(goal);
    for (const lemma of solver.nodes().flatMap((node) => this.lemmas.get(node) ?? []))
      if (lemma.every((formula) => solver.mentions(formula))) solver.forbid(lemma);
    const doubts: string[] = [];
    const next = () => solver.solve(guesses && this.agreementWith(guesses));
    for (let cube = next(); cube && doubts.length < MAX_DOUBTS; cube = next()) {
      const fields = groupBy(this.claimsOf(cube), ({ atom }) => atom.place);
      const failures = fields.map((claims) => this.solve(claims)).filter((solution) => 'failure' in solution);
      const lemmas = failures
        .filter(({ failure }) => failure === 'impossible')
        .map(({ core }) => formulasOf(core));
      if (guesses) for (const { core } of failures) this.guessAgain(core as Claim[], guesses);
      if (lemmas.length > 0) {
        for (const lemma of lemmas) {
          const newest = lemma.reduce((left, right) => Math.max(left, right), NEVER);
          memo(this.lemmas, nodeOf(newest), () => []).push(lemma);
          solver.forbid(lemma);
        }
      } else if (failures[0]) {
        const { core } = failures[0];
        doubts.push(
          `the tests of \`${core[0]!.atom.place.path.join('.')}\` bear on each other in a way that is not modelled`,
        );
        solver.forbid(formulasOf(core));
      } else {
        const request = build(fields, goal);
        if (request) {
          yield request;
          this.budget.economise();
          const unlike = not(alike(request));
          goal = this.atoms.formulas.and(goal, unlike);
          solver.require(unlike);
        } else {
          doubts.push('a case that could not be ruled out did not appear when it was replayed');
          solver.forbid(cube);
        }
      }
    }
    if (doubts.length > 0) throw new Undecided(doubts[0]);
  }

  /** Runs `work` on a full budget. If it cannot be finished, returns the reason. */
  attempt(work: () => void): string | undefined {
    this.budget.refill();
    try {
      work();
      return undefined;
    } catch (error) {
      if (error instanceof Undecided) return error.message;
      if (error instanceof Unreadable) return error.message;
      if (error instanceof RangeError) return 'the program has too many conditions in a row';
      throw error;
    }
  }

  /**
   * Gives a field a value that meets all but one of the claims that clash. Without one to keep to, the solver
   * would learn pair by pair that the field cannot equal a hundred names at once.
   */
  private guessAgain(core: readonly Claim[], guesses: Values): void {
    if (core.length < 2) return;
    const { place } = core[0]!.atom;
    const dropped = core.findLast((claim) => satisfies(guesses.get(place), [claim])) ?? core.at(-1);
    guesses.set(place, this.valueFor(core.filter((claim) => claim !== dropped)));
  }

  private agreementWith(guesses: Values): Preference | undefined {
    if (guesses.size === 0) return undefined;
    const truthOf = this.atoms.formulas.evaluator(
      (atom) => (atom && guesses.has(atom.place) ? atom.holds(guesses.get(atom.place)) : undefined),
      this.budget,
    );
    return (formula) => truthOf(formula) !== false;
  }

  private claimsOf(cube: readonly Formula[]): Claim[] {
    this.budget.spend(8 * cube.length);
    return cube
      .toSorted((left, right) => left - right)
      .flatMap((formula) => {
        const atom = this.atoms.formulas.atoms.get(nodeOf(formula));
        return atom ? [{ atom, wanted: !isNegated(formula), formula }] : [];
      });
  }

  private solve(claims: readonly Claim[]): Solution {
    return memo(this.solutions, String(formulasOf(claims)), () => solveField(claims, this.strings));
  }

  private valueFor(claims: readonly Claim[], otherwise?: Json): Json | undefined {
    const solution = claims.length > 0 ? this.solve(claims) : { value: undefined };
    return 'value' in solution ? solution.value : otherwise;
  }

  private valuesOf(fields: Claim[][]): Values {
    return new Map(fields.map((claims) => [claims[0]!.atom.place, this.valueFor(claims)]));
  }

  /** The request for fields that can all be solved, less whatever the goal turns out not to need. */
  private plainest(fields: Claim[][], goal: Formula, confirms: Confirmation): JsonObject | undefined {
    const values = this.valuesOf(fields);
    const first = requestOf(values);
    const adopts = (place: Place, value: Json | undefined): boolean => {
      const before = values.get(place);
      if (value === before || this.holds(goal, requestOf(values.set(place, value)))) return true;
      values.set(place, before);
      return false;
    };

    for (let claims of fields.toReversed()) {
      const { place } = claims[0]!.atom;
      if (adopts(place, undefined)) continue;
      for (const needless of claims.filter(({ wanted, atom }) => wanted && atom.is !== 'kind')) {
        const fewer = claims.filter((claim) => claim !== needless);
        if (adopts(place, this.valueFor(fewer, values.get(place)))) claims = fewer;
      }
      const value = values.get(place);
      if (place.usualKind === Kind.list && typeof value === 'string') adopts(place, [value]);
    }
    return [requestOf(values), first].find(confirms);
  }

  private holds(goal: Formula, request: JsonObject): boolean {
    const valueAt = ({ path }: Place): unknown =>
      path.reduce<unknown>(
        (holder, key) => (isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined),
        request,
      );
    const holds = (atom: Atom | undefined): boolean => atom?.holds(valueAt(atom.place)) ?? false;
    return this.atoms.formulas.evaluator(holds, this.budget)(goal)!;
  }
}

/** Members come in the order that the programs read them. */
function requestOf(values: Values): JsonObject {
  const present = [...values]
    .filter(([, value]) => value !== undefined)
    .sort(([left], [right]) => left.index - right.index);
  const valueAt = (depth: number, below: typeof present): Json | undefined => {
    const own = below.find(([{ path }]) => path.length === depth)?.[1];
    const members = groupBy(
      below.filter(([{ path }]) => path.length > depth),
      ([{ path }]) => path[depth],
    ).map((group) => [group[0]![0].path[depth], valueAt(depth + 1, group)]);
    return members.length > 0 ? { ...(isObject(own) && own), ...Object.fromEntries(members) } : own;
  };
  return (valueAt(0, present) ?? {}) as JsonObject;
}
