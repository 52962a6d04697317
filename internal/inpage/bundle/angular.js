// Code generated from own/angular.js by go generate. DO NOT EDIT.
//imports component findings
//exports readAngular
//additions
__sightline["angular"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var addComponent=__import("component","addComponent");var addHandler=__import("findings","addHandler");var addSite=__import("findings","addSite");var MAX_SITES=20;function readAngular(element,found){if(!element.closest("[ng-version]"))return false;const{ng}=window;found.framework="angular";found.production=!ng?.getOwningComponent;if(found.production)return true;const about=component=>component?.constructor.ɵcmp?.debugInfo;let owner=ng.getOwningComponent(element);found.component=about(owner??ng.getComponent(element))?.className??"";found.file||=about(owner??ng.getComponent(element))?.filePath??"";if(owner)addComponent(found,found.component,{},owner);for(let at=element.parentElement,up=1;at&&owner&&found.sites.length<MAX_SITES;at=at.parentElement,up++){if(ng.getComponent(at)!==owner)continue;owner=ng.getOwningComponent(at);if(about(owner)?.filePath)addSite(found,{via:"angular",up,file:about(owner).filePath,component:about(owner).className,call:true})}for(const{name,callback,type}of ng.getListeners(element))if(type==="dom")addHandler(found,name,callback);return true}__exports={readAngular};
return __exports})();
