// Code generated from step/dragged.js by go generate. DO NOT EDIT.
//imports dom refs
//exports isDraggable placeOf
//additions
__sightline["dragged"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var boxOf=__import("dom","boxOf");var closest=__import("dom","closest");var lineage=__import("dom","lineage");var element=__import("refs","element");var MAX_DESCENDANTS=200;function placeOf({ref}){const dragged=element(ref);if(!dragged)return{place:"gone",canTell:true};const parts=[dragged,...[...dragged.querySelectorAll("*")].slice(0,MAX_DESCENDANTS)];const boxes=parts.map(boxOf).map(box=>[box.x,box.y,box.width,box.height].map(Math.round));const scrolls=[...lineage(dragged)].map(pane=>[pane.scrollLeft,pane.scrollTop]);const place=JSON.stringify([boxes,scrolls,parts.length,getSelection()?.toString()]);return{place,canTell:!parts.some(part=>part.matches("canvas,iframe,video"))}}function isDraggable({ref}){const dragged=element(ref);return dragged?closest(dragged,"[draggable=true]")!==null:false}__exports={isDraggable,placeOf};
return __exports})();
