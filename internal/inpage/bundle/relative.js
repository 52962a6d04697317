// Code generated from pick/relative.js by go generate. DO NOT EDIT.
//imports shape
//exports relativeOf
//additions
__sightline["relative"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var relative=__import("shape","relative");function relativeOf({ref,up,twin}){return relative(ref,up,twin)}__exports={relativeOf};
return __exports})();
