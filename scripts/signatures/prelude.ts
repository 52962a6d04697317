// scripts/signatures puts this at the top of the checks that it writes.

/** Go has no literal types and no tuples, and sends null where JavaScript would leave a value out. */
type AsGoSends<T> = unknown extends T
  ? T
  : T extends undefined
    ? undefined | null
    : T extends string
      ? string
      : T extends number
        ? number
        : T extends boolean
          ? boolean
          : T extends readonly (infer Item)[]
            ? AsGoSends<Item>[]
            : { [Key in keyof T]: AsGoSends<T[Key]> };

/** A function that is called on an element gets that first. */
type WithoutElement<All extends unknown[]> = All extends [infer First, ...infer Rest]
  ? [First] extends [Node]
    ? Rest
    : All
  : All;

type EachAsGoSends<All extends unknown[]> = Extract<{ [Index in keyof All]: AsGoSends<All[Index]> }, unknown[]>;

export declare function called<All extends unknown[], Result>(
  inPage: (...all: All) => Result,
): (...fromGo: EachAsGoSends<WithoutElement<All>>) => Result;

export declare function fromGo<T>(): T;

/** A result that is missing becomes Go's zero value. */
export declare function toGo<T>(result: T | null | undefined): void;
