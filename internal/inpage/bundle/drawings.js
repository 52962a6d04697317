// Code generated from snapshot/drawings.js by go generate. DO NOT EDIT.
//imports dom kept
//exports drawings
//additions
__sightline["drawings"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var boxOf=__import("dom","boxOf");var intersect=__import("dom","intersect");var viewportBox=__import("dom","viewportBox");var perRevision=__import("kept","perRevision");var MAX_DRAWINGS=12;var MIN_SIDE=48;var SAMPLE_SIDE=96;var candidates=perRevision(()=>[...document.querySelectorAll("canvas,svg:not(svg svg,a svg,button svg)")].slice(0,500));function digestOf(units){let hash=0;for(let i=0;i<units.length;i++)hash=Math.imul(hash^units[i],16777619)+1;return hash|0}function pixelsOf(canvas){try{const sample=new OffscreenCanvas(SAMPLE_SIDE,SAMPLE_SIDE).getContext("2d");sample.imageSmoothingQuality="high";sample.drawImage(canvas,0,0,SAMPLE_SIDE,SAMPLE_SIDE);return sample.getImageData(0,0,SAMPLE_SIDE,SAMPLE_SIDE).data}catch{return[]}}function drawings(){return candidates().map(element=>({element,box:intersect(boxOf(element),viewportBox())})).filter(({box})=>Math.min(box.width,box.height)>=MIN_SIDE).slice(0,MAX_DRAWINGS).map(({element,box})=>({tag:element.localName,box,digest:digestOf(element instanceof HTMLCanvasElement?pixelsOf(element):new TextEncoder().encode(element.innerHTML))}))}__exports={drawings};
return __exports})();
