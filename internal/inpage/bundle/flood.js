// Code generated from own/flood.js by go generate. DO NOT EDIT.
//imports
//exports
//additions
__sightline["flood"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var KEPT=1e3;var{apply}=Reflect;var{create}=Object;var microtask=queueMicrotask;var{groupEnd}=console;var held=create(null);var count=0;function endBurst(){const[last,total]=[held,count];held=create(null);count=0;if(total>2*KEPT)apply(groupEnd,console,["sightline:unsent",total-2*KEPT]);for(let i=total>2*KEPT?total-KEPT:KEPT;i<total;i++)apply(last[i%KEPT][0],console,last[i%KEPT][1])}for(const name of["debug","log","info","warn","error"]){console[name]=new Proxy(console[name],{apply(original,self,args){const i=count++;if(i===0)microtask(endBurst);if(i<KEPT)apply(original,self,args);else held[i%KEPT]=[original,args]}})}__exports={};
return __exports})();
