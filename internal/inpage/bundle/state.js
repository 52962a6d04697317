// Code generated from step/state.js by go generate. DO NOT EDIT.
//imports dom field refs
//exports of
//additions
__sightline["state"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var focused=__import("dom","focused");var holds=__import("dom","holds");var isDisabled=__import("field","isDisabled");var element=__import("refs","element");function of(ref,attributeNames){const subject=element(ref);if(!subject)return{gone:true};const attributes={};for(const name of attributeNames){const value=subject.getAttribute(name);if(value!==null)attributes[name]=value}return{enabled:!isDisabled(subject),focused:holds(subject,focused()),attributes}}__exports={of};
return __exports})();
