// Code generated from own/clock.js by go generate. DO NOT EDIT.
//imports
//exports shift
//additions
__sightline["clock"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var SHIFT=Symbol.for("sightline.clock");function shift(ms){const global=window;const isFirst=!(SHIFT in global);global[SHIFT]=ms;if(!isFirst)return;const[Native,nativeNow]=[Date,Date.now];const now=()=>nativeNow()+global[SHIFT];Native.now=now;global.Date=new Proxy(Native,{construct:(target,args,made)=>Reflect.construct(target,args.length>0?args:[now()],made),apply:()=>new Native(now()).toString()});Native.prototype.constructor=global.Date}__exports={shift};
return __exports})();
