// Code generated from own/flood.js by go generate. DO NOT EDIT.
//imports
//exports
//additions
__sightline["flood"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var KEPT=1e3;var{apply}=Reflect;var{create}=Object;var{groupEnd}=console;var microtask=queueMicrotask;var held=create(null);var burstLength=0;function endBurst(){const calls=held;const total=burstLength;held=create(null);burstLength=0;let firstHeld=KEPT;const unsent=total-2*KEPT;if(unsent>0){firstHeld+=unsent;apply(groupEnd,console,["sightline:unsent",unsent])}for(let position=firstHeld;position<total;position++){const{method,args}=calls[position%KEPT];apply(method,console,args)}}for(const name of["debug","log","info","warn","error"]){console[name]=new Proxy(console[name],{apply(method,self,args){const position=burstLength;burstLength++;if(position===0)microtask(endBurst);if(position<KEPT)apply(method,self,args);else held[position%KEPT]={method,args}}})}__exports={};
return __exports})();
