// Code generated from picture/listeners.js by go generate. DO NOT EDIT.
//imports
//exports askListeners takesWheel
//additions
__sightline["listeners"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var wheelTakers=new WeakSet;function targetOf(event){return event.composedPath()[0]}function askListeners(){const listeners={observed:[],hears:false,measures:false};const answers={"sightline:observed":event=>listeners.observed.push(targetOf(event)),"sightline:takes-wheel":event=>wheelTakers.add(targetOf(event)),"sightline:hears-scroll":()=>Object.assign(listeners,{hears:true}),"sightline:measures-height":()=>Object.assign(listeners,{measures:true})};const asking=new AbortController;for(const[type,note]of Object.entries(answers)){addEventListener(type,note,{capture:true,signal:asking.signal})}dispatchEvent(new Event("sightline:ask-scrolling"));asking.abort();return listeners}function takesWheel(element){return wheelTakers.has(element)}__exports={askListeners,takesWheel};
return __exports})();
