// Code generated from own/svelte.js by go generate. DO NOT EDIT.
//imports findings
//exports readSvelte
//additions
__sightline["svelte"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var addSite=__import("findings","addSite");var MAX_WALK=5e3;var MAX_SITES=20;function readSvelte(element,found){const meta=element.__svelte_meta;if(!meta)return false;found.framework="svelte";const base="char"in meta.loc?1:0;const component=file=>/([^/]+)\.svelte$/.exec(file)?.[1];const all=[element,...document.querySelectorAll("body *")].slice(0,MAX_WALK);const peers=file=>{const byLine=new Map;for(const{localName:tag,__svelte_meta:other}of all)if(other?.loc?.file===file&&byLine.size<20)byLine.set(other.loc.line,{tag,line:other.loc.line+base});return[...byLine.values()]};addSite(found,{via:"svelte",peers:peers(meta.loc.file),file:meta.loc.file,line:meta.loc.line+base,column:meta.loc.column+1,component:component(meta.loc.file)});found.file||=meta.loc.file;for(let at=meta.parent,i=0;at&&i<MAX_WALK&&found.sites.length<MAX_SITES;at=at.parent,i++){if(at.type==="component")addSite(found,{via:"svelte",peers:peers(at.file),file:at.file,line:at.line,column:at.column+1,component:component(at.file),call:true})}return true}__exports={readSvelte};
return __exports})();
