// Says how two versions of a style rule differ.
import { uncoveredIndexOf } from "./render.js";
import { matching, splitPseudos } from "./stylerules.js";

/** @typedef {{before: CSSStyleDeclaration, after: CSSStyleDeclaration}} Versions */

/** @param {string} declarations */
function parse(declarations) {
  const { style } = document.createElement("div");
  style.cssText = declarations;
  return style;
}

/** @param {string} name */
function longhandsOf(name) {
  return name.startsWith("--") ? [name] : [...parse(`${name}: inherit`)];
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} name
 */
function written(style, name) {
  const priority = style.getPropertyPriority(name) ? " !important" : "";
  return style.getPropertyValue(name) + priority;
}

/**
 * @param {Versions} versions
 * @param {string} name
 */
function changeOf({ before, after }, name) {
  return { was: written(before, name), is: written(after, name) };
}

/**
 * A shorthand with a variable in it has longhands with no value, so only the whole of it can be compared.
 * @param {Versions} versions
 * @param {string[]} longhands
 */
function isOpaque({ before, after }, longhands) {
  return [before, after].some((style) => {
    const declared = new Set(style);
    return longhands.some((longhand) => declared.has(longhand) && !style.getPropertyValue(longhand));
  });
}

/**
 * The names under which a longhand may be written: border-top-color, border-color and border-top.
 * @param {string} longhand
 */
function spellingsOf(longhand) {
  return [longhand, longhand.replace(/-(top|right|bottom|left)/, ""), longhand.replace(/-[a-z]+$/, "")];
}

/**
 * The declarations that differ, each by the shortest name that covers its change.
 * @param {string} was
 * @param {string} is
 */
function editedDeclarations(was, is) {
  const versions = { before: parse(was), after: parse(is) };
  /** @param {string} name */
  const differs = (name) => written(versions.before, name) !== written(versions.after, name);
  const names = new Set([...`${is};${was}`.matchAll(/(?:^|;) ?([\w-]+): /g)].map((match) => match[1]));

  const edited = [];
  /** @type {Set<string>} */
  const told = new Set();
  for (const name of names) {
    const all = longhandsOf(name);
    const opaque = isOpaque(versions, all);
    const longhands = all.filter((longhand) => !told.has(longhand) && differs(opaque ? name : longhand));
    if (longhands.length === 0) continue;
    for (const longhand of longhands) told.add(longhand);

    const spellings = [name, ...longhands.flatMap(spellingsOf)];
    edited.push({
      name: longhands.length === 1 && !opaque ? longhands[0] : name,
      longhands,
      values: Object.fromEntries(spellings.map((spelling) => [spelling, changeOf(versions, spelling)])),
    });
  }
  return edited;
}

/** @param {{selector: string, was: string, is: string}[]} rules */
export function differ(rules) {
  return rules.map(({ selector, was, is }) => {
    const { plain, pseudos } = splitPseudos(selector);
    const indexes = new Set(matching(plain).map(uncoveredIndexOf));
    indexes.delete(-1);
    return { plain, pseudos, elements: [...indexes], declarations: editedDeclarations(was, is) };
  });
}
