// Code generated from dom/observed.js by go generate. DO NOT EDIT.
//imports field refs
//exports wrap
//additions
__sightline["observed"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var takeSecrets=__import("field","takeSecrets");var counter=__import("refs","counter");var resume=__import("refs","resume");function wrap(module){const wrapped={};for(const[name,inner]of Object.entries(module)){wrapped[name]=async(lease,...args)=>{resume(lease);const result=await inner(...args);return{result:result??void 0,next:counter.next,secrets:takeSecrets()}}}return wrapped}__exports={wrap};
return __exports})();
