// Code generated from own/findings.js by go generate. DO NOT EDIT.
//imports
//exports addHandler addProps addSite keep nameOf
//additions
__sightline["findings"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
function keep(found,object){found.kept[found.kept.length]=object;return found.kept.length-1}function addSite(found,site){found.sites[found.sites.length]=site}function addHandler(found,event,handler){const callback=Array.isArray(handler)?handler[0]:handler;if(typeof callback==="function"&&found.handlers.length<12)found.handlers[found.handlers.length]={event,place:keep(found,callback)}}function addProps(found,props){for(const name in props??{})if(/^on[A-Z]/.test(name))addHandler(found,name.slice(2).toLowerCase().replace("doubleclick","dblclick"),props[name])}function nameOf(type){return type?.displayName||type?.name||type?.__name||(type?.render||type?.type?nameOf(type.render??type.type):"")}__exports={addHandler,addProps,addSite,keep,nameOf};
return __exports})();
