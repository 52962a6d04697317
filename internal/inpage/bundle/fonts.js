// Code generated from picture/fonts.js by go generate. DO NOT EDIT.
//imports
//exports missing
//additions
__sightline["fonts"]??=(()=>{"use strict";const __import=(module,name)=>__sightline[module][name];let __exports;
var SAMPLES={Latin:["a","k"],CJK:["中","語"],emoji:["🍕","🚀"]};var SIDE=40;function pixelsOf(character){const context=new OffscreenCanvas(SIDE,SIDE).getContext("2d");context.font="30px sans-serif";context.fillText(character,2,32);return context.getImageData(0,0,SIDE,SIDE).data.join()}function missing(){const scripts=[];for(const[script,[first,second]]of Object.entries(SAMPLES)){if(pixelsOf(first)===pixelsOf(second))scripts.push(script)}return scripts}__exports={missing};
return __exports})();
