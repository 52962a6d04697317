// Code generated from own/findings.js by go generate. DO NOT EDIT.
//imports
//exports MAX_SITES MAX_WALK addHandler addProps addSite append keep nameOf
//additions
__sightline["findings"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var MAX_WALK=5e3;var MAX_SITES=20;var MAX_HANDLERS=12;function append(list,item){list[list.length]=item}function keep(found,object){append(found.kept,object);return found.kept.length-1}function addSite(found,site){append(found.sites,site)}function addHandler(found,event,handler){const callback=Array.isArray(handler)?handler[0]:handler;if(typeof callback!=="function"||found.handlers.length>=MAX_HANDLERS)return;append(found.handlers,{event,place:keep(found,callback)})}function addProps(found,props){for(const name in props??{}){if(!/^on[A-Z]/.test(name))continue;const event=name.slice(2).toLowerCase().replace("doubleclick","dblclick");addHandler(found,event,props[name])}}function nameOf(type){const own=type?.displayName||type?.name||type?.__name;if(own)return own;const wrapped=type?.render??type?.type;return wrapped?nameOf(wrapped):""}__exports={MAX_SITES,MAX_WALK,addHandler,addProps,addSite,append,keep,nameOf};
return __exports})();
