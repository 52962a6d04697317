// Code generated from dom/stale.js by go generate. DO NOT EDIT.
//imports watch
//exports changedWhole changedWithin doubt moment probe touch trail
//additions
__sightline["stale"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var activity=__import("watch","activity");var[WITHIN,WHOLE]=[Symbol(),Symbol()];var clock=1;var trail={visits:0,doubted:0,probes:null};function touch(node,whole){let at=node;if(whole)at[WHOLE]=clock;for(;at&&at[WITHIN]!==clock;at=at instanceof ShadowRoot?at.host:at.parentNode)at[WITHIN]=clock}function changedWithin(element){return element[WITHIN]??0}function changedWhole(element){return element[WHOLE]??0}function moment(){activity.touch=touch;clock+=2;return clock-1}function doubt(){trail.doubted=trail.visits}function probe(read){const result=read();trail.probes?.push({read,result});return result}__exports={changedWhole,changedWithin,doubt,moment,probe,touch,trail};
return __exports})();
