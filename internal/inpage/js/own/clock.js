// Shifts the time that the page sees. The clock runs on from there, and timers keep their lengths.

/** Each call defines this module anew, so the shift is kept on the window. */
const SHIFT = Symbol.for("sightline.clock");

const page = /** @type {any} */ (window);

/** @param {number} ms */
export function shift(ms) {
  const isInstalled = SHIFT in page;
  page[SHIFT] = ms;
  if (!isInstalled) replaceDate();
}

function replaceDate() {
  const NativeDate = Date;
  const nativeNow = Date.now;
  const now = () => nativeNow() + page[SHIFT];

  NativeDate.now = now;
  page.Date = new Proxy(NativeDate, {
    construct(target, args, subclass) {
      const time = args.length > 0 ? args : [now()];
      return Reflect.construct(target, time, subclass);
    },
    apply: () => new NativeDate(now()).toString(),
  });
  NativeDate.prototype.constructor = page.Date;
}
