// Code generated from own/clock.js by go generate. DO NOT EDIT.
//imports
//exports shift
//additions
__sightline["clock"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var SHIFT=Symbol.for("sightline.clock");var page=window;function shift(ms){const isInstalled=SHIFT in page;page[SHIFT]=ms;if(!isInstalled)replaceDate()}function replaceDate(){const NativeDate=Date;const nativeNow=Date.now;const now=()=>nativeNow()+page[SHIFT];NativeDate.now=now;page.Date=new Proxy(NativeDate,{construct(target,args,subclass){const time=args.length>0?args:[now()];return Reflect.construct(target,time,subclass)},apply:()=>new NativeDate(now()).toString()});NativeDate.prototype.constructor=page.Date}__exports={shift};
return __exports})();
