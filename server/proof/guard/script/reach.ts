import * as t from "@babel/types";
import { type Claim, claimAt } from "./assertion";
import { keyName } from "./bindings";
import { at, chainOf, constantOf, dotted, functionOf, propertyName, type Ref } from "./chain";
import { fateOf, lengthOf, mayLeave, statesExpectation, swallows, turnsOf } from "./flow";
import { registrationAt } from "./registration";
import { ancestorsOf, type Call, childrenOf, isCall, isMember, rawText, type Source } from "./source";
import { wordingOf } from "./wording";

const MAX_CALLS = 2000;
const DEFERRED =
  /^(setTimeout|setInterval|setImmediate|nextTick|queueMicrotask|requestAnimationFrame|on|once|addEventListener|catch|route|fn|mockImplementation\w*)$/;
/** Waits and queries that throw when a state does not come, and the assertions of Supertest and Chai's `should`. */
const CHECKS =
  /(^|\.)(waitFor(?!Timeout|LoadState)\w*|(get|find)(All)?By\w+|should(\.\w+)+)\.\(\)$|\(\)\.expect\.\(\)$/;
const DEMAND = /(should(\.\w+)+|\(\)\.expect)\.\(\)$/;
const ITERATES = /^(forEach|map|flatMap|filter|find|some|every|reduce)$/;

/** What stands between the start of a test and one of its assertions. */
export interface Way {
  /** How many tests of a value must come out right. */
  conditions: number;
  /** How often the loops of known length run it. */
  times: number;
  /** The wording of those conditions, and of what those loops go through. */
  when: string;
  dead: boolean;
  swallowed: boolean;
  /** Nothing waits for a promise made here. */
  unawaited: boolean;
  /** Nothing waits for this code at all. */
  floating: boolean;
}

export interface Reached extends Way {
  claim: Claim;
}

export interface Walk {
  usesPlaywright: boolean;
  /** Where to look for a method whose object is not known, such as a page object from a fixture. */
  sources: readonly Source[];
  reached: Reached[];
  /** How many other ways to fail the test were passed: a `throw`, or a call that stands for an assertion. */
  checks: number;
  /** Those checks that state an expectation and are no mere step, each by its wording. */
  demands: string[];
  /** What `expect.assertions` or `expect.hasAssertions` asks for. */
  promised: number;
  pagesWritten: number;
  entered: Set<string>;
  stack: t.Node[];
  calls: number;
}

export const OPEN_WAY: Way = {
  ...{ conditions: 0, times: 1, when: "" },
  ...{ dead: false, swallowed: false, unawaited: false, floating: false },
};
const maybe = (way: Way): Way => ({ ...way, conditions: way.conditions + 1 });
const never = (way: Way): Way => ({ ...way, dead: true });
const past = (way: Way, ref: Ref): Way => ({ ...way, when: `${way.when};${wordingOf(ref)}` });

function when(way: Way, condition: Ref, wanted: boolean): Way {
  const known = constantOf(condition);
  return known ? (Boolean(known.value) === wanted ? way : never(way)) : maybe(past(way, condition));
}

/** The way into a loop over `cases`, which has this many turns if that is known. */
function forEach(way: Way, cases: Ref, turns: number | null): Way {
  return turns ? { ...past(way, cases), times: way.times * turns } : maybe(way);
}

function methodNamed(walk: Walk, ref: Ref<Call>): Ref<t.Function> | null {
  const { callee } = ref.node;
  if (!isMember(callee) || /(^|\.)(page|locator)$|\)$/.test(rawText(ref.source, callee.object))) return null;
  const receiver = chainOf(at(ref, callee.object)).start;
  if (!receiver) return null;
  const name = propertyName(at(ref, callee));
  const made = t.isNewExpression(receiver.node) ? chainOf(at(receiver, receiver.node.callee)).start : null;
  for (const source of [made?.source ?? ref.source, ...walk.sources]) {
    const named = source.methods.find((each) => keyName(each) === name);
    const method = t.isMethod(named) ? named : named?.value;
    if (t.isFunction(method)) return { ...ref, source, node: method };
  }
  return null;
}

export function enter(walk: Walk, fn: Ref<t.Function>, way: Way, values: readonly Ref[] = []): void {
  if (walk.stack.includes(fn.node) || walk.calls++ > MAX_CALLS) return;
  const passed = new Map(fn.passed);
  fn.node.params.forEach((parameter, index) => {
    const value = values[index] ?? (t.isAssignmentPattern(parameter) ? at(fn, parameter.right) : null);
    if (value) passed.set(parameter, value);
  });
  walk.stack.push(fn.node);
  walk.entered.add(fn.source.path);
  const inside = {
    ...way,
    dead: way.dead || Boolean(fn.node.generator),
    floating: way.floating || (way.unawaited && Boolean(fn.node.async)),
  };
  visit(walk, { ...fn, node: fn.node.body, passed }, inside);
  walk.stack.pop();
}

/** How a function that the guard cannot see into will run a callback. */
function wayOfCallback(ref: Ref<Call>, way: Way, after: Way): Way {
  const { callee } = ref.node;
  const name = isMember(callee) ? propertyName(at(ref, callee)) : (chainOf(at(ref, callee)).names.at(-1) ?? "");
  if (DEFERRED.test(name)) {
    const isWaitedFor = ancestorsOf(ref.source, ref.node).some(
      (node) =>
        (t.isNewExpression(node) && t.isIdentifier(node.callee, { name: "Promise" })) ||
        (t.isFunction(node) && t.isIdentifier(node.params[0], { name: "done" })),
    );
    return isWaitedFor && name !== "catch" ? way : maybe(way);
  }
  if (ITERATES.test(name) && isMember(callee)) {
    const each = name === "forEach" ? { ...way, unawaited: true } : after;
    return forEach(each, at(ref, callee.object), lengthOf(at(ref, callee.object)));
  }
  if (/retr(y|ies)/i.test(name)) return { ...after, swallowed: true };
  return /^(then|finally|waitFor|step)$/.test(name) ? { ...after, floating: after.floating || after.unawaited } : after;
}

function isCheck(ref: Ref<Call>, way: Way): boolean {
  const match = CHECKS.exec(dotted(ref));
  if (!match || way.dead || way.swallowed) return false;
  const name = match[2] ?? "expect";
  // Playwright's getBy… only describes an element.
  if (name.startsWith("get")) return t.isExpressionStatement(ref.source.parents.get(ref.node));
  return !way.unawaited || !/^(wait|find)/.test(name);
}

function noteCall(walk: Walk, ref: Ref<Call>, way: Way): void {
  const name = dotted(ref);
  const values = ref.node.arguments.map((argument) => at(ref, argument));
  if (/\bsetContent\.\(\)$/.test(name) && !chainOf(ref).from?.isProduct) walk.pagesWritten++;
  if (/(^|\.)expect\.(assertions|hasAssertions)\.\(\)$/.test(name) && !way.dead && way.conditions === 0) {
    walk.promised = values[0] ? Number(constantOf(values[0])?.value ?? 1) : Math.max(walk.promised, 1);
  }
  if (!isCheck(ref, way)) return;
  walk.checks++;
  if (DEMAND.test(name)) walk.demands.push(`${way.when};${values.map((value) => wordingOf(value)).join()}`);
}

function visitCall(walk: Walk, ref: Ref<Call>, way: Way): void {
  if (registrationAt(ref)) return;
  const fate = fateOf(ref);
  const after = {
    ...way,
    swallowed: way.swallowed || fate === "swallowed",
    unawaited: way.unawaited || fate === "floating",
  };
  const values = ref.node.arguments.map((argument) => at(ref, argument));
  const claim = claimAt(ref, walk.usesPlaywright);
  if (claim) {
    walk.reached.push({
      ...(claim.isAsync ? after : way),
      floating: way.floating || (claim.isAsync && after.unawaited),
      claim,
    });
    const inner = claim.subject && functionOf(claim.subject);
    const catches = /^to(Throw|ThrowError)$/.test(claim.matcher) && !claim.negated;
    if (inner) enter(walk, inner, { ...after, swallowed: after.swallowed || catches });
    else if (claim.subject?.source === ref.source)
      visit(walk, claim.subject, { ...way, swallowed: way.swallowed || catches });
    return;
  }
  noteCall(walk, ref, after);
  for (const part of [at(ref, ref.node.callee), ...values]) visit(walk, part, way);
  const own = functionOf(at(ref, ref.node.callee)) ?? methodNamed(walk, ref);
  if (own) return enter(walk, own, ref.node.optional ? maybe(after) : after, values);
  if (chainOf(at(ref, ref.node.callee)).names.join() === "expect") return;
  for (const callback of values.flatMap((value) => functionOf(value) ?? []))
    enter(walk, callback, wayOfCallback(ref, way, after));
}

function wayIntoLoop(ref: Ref, way: Way): Way {
  const { node } = ref;
  if (t.isDoWhileStatement(node)) return way;
  if (t.isForOfStatement(node)) return forEach(way, at(ref, node.right), lengthOf(at(ref, node.right)));
  return t.isForStatement(node) && node.test ? forEach(way, at(ref, node.test), turnsOf(at(ref, node))) : maybe(way);
}

function visitBlock(walk: Walk, ref: Ref, statements: readonly t.Node[], start: Way): void {
  let way = start;
  for (const statement of statements) {
    visit(walk, at(ref, statement), way);
    if (mayLeave(at(ref, statement))) way = t.isCompletionStatement(statement) ? never(way) : maybe(way);
  }
}

/** Collects the assertions that running a node may reach, through the test code's own functions. */
export function visit(walk: Walk, ref: Ref, way: Way): void {
  const { node } = ref;
  const part = (child: t.Node | null | undefined, by: Way): void => void (child && visit(walk, at(ref, child), by));
  if (t.isFunction(node) || t.isClass(node)) return;
  if (isCall(node)) return visitCall(walk, at(ref, node), way);
  if (t.isBlockStatement(node) || t.isProgram(node)) return visitBlock(walk, ref, node.body, way);
  if (t.isThrowStatement(node) && !way.dead && !way.swallowed) {
    walk.checks++;
    // A helper's `throw` is often a time-out, which a better wait may replace.
    if (walk.stack.length === 1 && statesExpectation(at(ref, node))) walk.demands.push(way.when);
  }
  if (t.isConditional(node)) {
    part(node.test, way);
    part(node.consequent, when(way, at(ref, node.test), true));
    part(node.alternate, when(way, at(ref, node.test), false));
  } else if (t.isLogicalExpression(node)) {
    part(node.left, way);
    part(node.right, when(way, at(ref, node.left), node.operator === "&&"));
  } else if (t.isTryStatement(node)) {
    part(node.block, { ...way, swallowed: way.swallowed || swallows(at(ref, node)) });
    part(node.handler?.body, maybe(way));
    part(node.finalizer, way);
  } else if (t.isLoop(node) || t.isSwitchStatement(node)) {
    for (const child of childrenOf(node)) part(child, wayIntoLoop(ref, way));
  } else if (t.isNewExpression(node)) {
    for (const callback of node.arguments.flatMap((argument) => functionOf(at(ref, argument)) ?? []))
      enter(walk, callback, way);
  } else {
    const claim = isMember(node) ? claimAt(ref, walk.usesPlaywright) : null;
    if (claim) walk.reached.push({ ...way, claim });
    else for (const child of childrenOf(node)) part(child, way);
  }
}
