// Code generated from step/slider.js by go generate. DO NOT EDIT.
//imports dom refs
//exports readSlider
//additions
__sightline["slider"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var boxOf=__import("dom","boxOf");var lineage=__import("dom","lineage");var nextFrame=__import("dom","nextFrame");var element=__import("refs","element");var MAX_LEVELS_TO_TRACK=5;function trackOf(thumb,axis){const size=boxOf(thumb)[axis];const boxes=[...lineage(thumb)].slice(1,MAX_LEVELS_TO_TRACK+1).map(boxOf);return boxes.find(box=>box[axis]>3*size)}async function readSlider({ref}){await nextFrame();const thumb=element(ref);if(!thumb)return{problem:"gone"};const isVertical=thumb.ariaOrientation==="vertical";const track=trackOf(thumb,isVertical?"height":"width");const direction=getComputedStyle(thumb).direction==="rtl"?-1:1;const travel=isVertical?{x:0,y:-(track?.height??0)}:{x:direction*(track?.width??0),y:0};return{now:thumb.ariaValueNow??"",least:Number(thumb.ariaValueMin??0)||0,most:Number(thumb.ariaValueMax??100)||0,travel}}__exports={readSlider};
return __exports})();
