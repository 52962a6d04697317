// Shifts the time that the page sees. The clock runs on from there, and timers keep their lengths.

const SHIFT = Symbol.for("sightline.clock");

/** @param {number} ms */
export function shift(ms) {
  const global = /** @type {any} */ (window);
  const isFirst = !(SHIFT in global);
  global[SHIFT] = ms;
  if (!isFirst) return;
  const [Native, nativeNow] = [Date, Date.now];
  const now = () => nativeNow() + global[SHIFT];
  Native.now = now;
  global.Date = new Proxy(Native, {
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now()], made),
    apply: () => new Native(now()).toString(),
  });
  Native.prototype.constructor = global.Date;
}
