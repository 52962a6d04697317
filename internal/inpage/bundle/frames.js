// Code generated from dom/frames.js by go generate. DO NOT EDIT.
//imports dom watch
//exports locate
//additions
__sightline["frames"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var intersect=__import("dom","intersect");var viewportBox=__import("dom","viewportBox");var frameOwners=__import("watch","frameOwners");function locate(id){const owner=frameOwners.get(id);const rect=owner.getBoundingClientRect();const style=getComputedStyle(owner);const[left,top,right,bottom]=[style.paddingLeft,style.paddingTop,style.paddingRight,style.paddingBottom].map(Number.parseFloat);const ratio=(shown,laidOut)=>Math.abs(shown-laidOut)<1?1:shown/laidOut;const[scaleX,scaleY]=[ratio(rect.width,owner.offsetWidth),ratio(rect.height,owner.offsetHeight)];const[x,y]=[rect.x+(owner.clientLeft+left)*scaleX,rect.y+(owner.clientTop+top)*scaleY];const content={x,y,width:(owner.clientWidth-left-right)*scaleX,height:(owner.clientHeight-top-bottom)*scaleY};return{placement:{x,y,scaleX,scaleY},window:intersect(content,viewportBox())}}__exports={locate};
return __exports})();
