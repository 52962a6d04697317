// Code generated from css/longhands.js by go generate. DO NOT EDIT.
//imports refs
//exports isRightToLeft longhandsOf longhandsOfEach
//additions
__sightline["longhands"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var element=__import("refs","element");function longhandsOf(property){const{style}=document.createElement("div");style.setProperty(property,property.startsWith("--")?"0":"inherit");return[...style]}function longhandsOfEach(properties){return Object.fromEntries(properties.map(property=>[property,longhandsOf(property)]))}function isRightToLeft(ref){const subject=element(ref);return subject!==null&&getComputedStyle(subject).direction==="rtl"}__exports={isRightToLeft,longhandsOf,longhandsOfEach};
return __exports})();
